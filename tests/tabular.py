"""A table as the text that a test compares."""


def words(cells):
    return [cell.text + cell.marks for cell in cells]


def body(table):
    return list(map(words, table.rows))
