"""Draws tables as text, Markdown or LaTeX, and rows as JSON or CSV."""

import csv
import io
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec
import rich.box
import rich.console
import rich.table
from rich.text import Text

from cpbench.errors import printable
from cpbench.result.rows import Row, rows
from cpbench.result.schema import Result
from cpbench.show import latex
from cpbench.show.cells import Table, split_marks
from cpbench.show.tables import EXACT_BASES, PARTIAL, describe, drivers, tables

FORMATS = ("text", "json", "csv", "markdown", "latex")

UNLIMITED = 10_000  # columns: in a file or a pipe, every row stays on one line

_KEPT_SPACE = "\ue000"  # rich strips real ones from the end of a cell; `printable` lets none in


def render(results: Sequence[Result], style: str) -> str:
    if style in ("json", "csv"):
        flat = [row for result in results for row in rows(result)]
        return as_json(flat) if style == "json" else as_csv(Row.__struct_fields__, flat)
    parts = []
    for result in results:
        made = list(tables(result))
        if style == "latex":
            made = [_self_contained(table, result) for table in made]
        parts.append(draw([*describe(result), *drivers(result)], made, style))
    # LaTeX's queue of tables that wait for a page is counted for each result.
    return ("\\clearpage\n" if style == "latex" else "\n").join(parts)


def draw(description: Sequence[str], made: Sequence[Table], style: str) -> str:
    """A title with lines under it, and then the tables."""
    if style == "latex":
        return latex.document(description, made)
    if style == "markdown":
        title, *others = map(_markdown_text, description)
        head = _lines([f"## {title}", *(part for line in others for part in ("", line))])
        return "\n".join([head, *map(_markdown, made)])
    return "\n".join([paragraphs(description), *map(text_table, made)])


def _self_contained(table: Table, result: Result) -> Table:
    """LaTeX has the description only in comments, which no reader of the paper sees."""
    meanings = [text for basis, text in EXACT_BASES.items() if f"({basis})" in table.title]
    measured = any(f"({basis})" in table.title for basis in ("counter", "calibrated", "timed"))
    title = table.title + f"; {result.machine.cpu}" * measured
    return replace(table, title=title, notes=[*table.notes, *meanings, *[PARTIAL] * result.partial])


def text_table(table: Table, widest: int = UNLIMITED) -> str:
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for column, align in zip(table.columns, table.align, strict=True):
        heading = Text("\n".join(map(printable, column.split("\n"))))
        grid.add_column(heading, justify="left" if align == "l" else "right", overflow="fold")
    for row in _digits_lined_up(table):
        grid.add_row(*map(Text, row))

    drawn = io.StringIO()
    rich.console.Console(file=drawn, width=_width(widest), color_system=None).print(grid)
    plain = drawn.getvalue().replace("─", "-").replace(_KEPT_SPACE, " ")
    body = _lines(line.rstrip() for line in plain.splitlines())
    return paragraphs([table.title], widest) + body + paragraphs(table.notes, widest)


def _digits_lined_up(table: Table) -> Iterable[Sequence[str]]:
    columns = []
    for place, align in enumerate(table.align):
        cells = [printable(row[place]) for row in table.rows]
        if align == "r":
            parts = [split_marks(cell) for cell in cells]
            room = max((len(marks) for _, marks in parts), default=0)
            cells = [text + marks.ljust(room, _KEPT_SPACE) for text, marks in parts]
        columns.append(cells)
    return zip(*columns, strict=True)


def _width(widest: int) -> int:
    return min(shutil.get_terminal_size().columns, widest) if sys.stdout.isatty() else widest


def paragraphs(texts: Iterable[str], widest: int = UNLIMITED) -> str:
    wrapper = textwrap.TextWrapper(
        max(_width(widest), 20), subsequent_indent="  ", break_on_hyphens=False
    )
    return _lines(wrapper.fill(printable(text)) for text in texts)


def _markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]<>|&~#$])", r"\\\1", printable(text))
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]+ |---|===))", r"\1\\", escaped)  # a list, or a rule


def _markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(_markdown_text, cells)) + " |"

    headings = (column.replace("\n(", " (").replace("\n", ", ") for column in table.columns)
    rule = "|" + "|".join("---" if align == "l" else "--:" for align in table.align) + "|"
    notes = [part for note in table.notes for part in ("", _markdown_text(note))]
    title = f"**{_markdown_text(table.title)}**"
    return _lines([title, "", line(headings), rule, *map(line, table.rows), *notes])


def as_json(flat: object) -> str:
    return msgspec.json.format(msgspec.json.encode(flat), indent=1).decode() + "\n"


def as_csv(columns: Sequence[str], flat: Sequence[msgspec.Struct]) -> str:
    def inert(cell: object) -> object:
        """A spreadsheet would run text that starts like a formula."""
        if not isinstance(cell, str):
            return cell
        words = printable(cell)  # a carriage return would start a new row
        return f"'{words}" if words.startswith(("=", "+", "-", "@")) else words

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(map(inert, msgspec.structs.astuple(row)) for row in flat)
    return text.getvalue()


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
