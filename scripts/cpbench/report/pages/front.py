"""The front page: for each cipher, implementations down and CPUs across."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from cpbench.report.archive import Point, Record, by_cipher, grouped, slug
from cpbench.report.page import Page, Section, Site
from cpbench.report.pages.parts import leak_note, untimed_table
from cpbench.report.tables import Cell, Table, rank
from cpbench.report.terms import HEADLINES, RATES, Kind, label, position
from cpbench.result.query import higher_is_better, speed_up
from cpbench.result.schema import has_transfers
from cpbench.show.cells import number

Column = dict[str, Record]  # the records of one place, by name


def pages(site: Site) -> Iterator[Page]:
    sections = [_section(site, records) for records in by_cipher(site.archive.records)]
    failed = [record for record in site.archive.records if record.failed]
    yield Page("index.html", "front.html", "Cipher timings", sections, {"failed": failed})


def _section(site: Site, records: list[Record]) -> Section:
    cipher = records[0].cipher
    grids: dict[tuple[Kind, int, str, str, bool], list[Column]] = {}
    untimed: list[Record] = []
    for group in grouped(records, lambda record: record.place):
        keys = {
            (point.kind, position(f.metric), f.metric, f.unit, has_transfers(f))
            for record in group
            for point in _headlines(record)
            for f in [point.figure]
        }
        for key in keys:
            grids.setdefault(key, []).append({record.name: record for record in group})
        if not keys:
            untimed += group

    tables = []
    for (kind, _, metric, unit, transfers), columns in sorted(grids.items()):
        name = "_".join((slug(cipher), metric, kind.name, slug(unit.replace("/", "-"))))
        title = f"{label(metric, transfers=transfers)}, {unit}"
        table = Table(name + "_transfers" * transfers, title, kind, head=[Cell("implementation")])
        _fill(site, table, (metric, unit, transfers), columns)
        tables.append(table)
    tables += untimed_table(slug(cipher), untimed, with_places=True)
    return Section(slug(cipher), cipher, tables)


def _headlines(record: Record) -> list[Point]:
    """A device's are its rates, since its cycles are only derived from them."""
    points = [point for point in record.points if point.figure.metric in HEADLINES]
    rates = [point for point in record.points if point.figure.metric in RATES]
    return rates if record.place.device else points or rates


def _fill(site: Site, table: Table, work: tuple[str, str, bool], columns: Sequence[Column]) -> None:
    metric, unit, transfers = work

    def find(record: Record) -> Point | None:
        found = (p for p in record.points if p.figure.metric == metric and p.kind == table.kind)
        fitting = (point for point in found if point.figure.unit == unit)
        fitting = (point for point in fitting if has_transfers(point.figure) == transfers)
        return min(fitting, key=lambda point: point.figure.scope or "", default=None)

    points = [{name: find(record) for name, record in column.items()} for column in columns]
    names = _in_order(points, higher_is_better(unit))
    baseline = _baseline(site.baseline, names, points)
    for name in names:
        records = [column[name] for column in columns if name in column]
        under = leak_note(records)
        table.rows.append([Cell(name, under, records[0].page, "name")])

    for column, found in zip(columns, points, strict=True):
        place = next(iter(column.values())).place
        usual = Counter(point.run for point in found.values() if point).most_common(1)[0][0]
        about = f"{site.archive.describe(place)}\n{usual.day}"
        notes = table.note("This run was interrupted." if usual.result.partial else None)
        heading = Cell(place.short_name, about, place.page, "figure", usual.when, notes=notes)

        cells = []
        for name in names:
            record, point = column.get(name), found.get(name)
            if record and not point and (record.failed or not record.timed):
                cells.append(table.status(record.verdict))
            else:
                cells.append(table.figure(point, usual))
                cells[-1].notes += table.note(record.caveat if record else None)
        ranked = rank(cells, [found.get(name) for name in names])
        base = ranked[names.index(baseline)] if baseline else None
        for cell, point in zip(cells, ranked, strict=True):
            cell.under = _speed_up(point, base)
        table.add_column(heading, cells)
    better = "Higher" if higher_is_better(unit) else "Lower"
    table.remark = f"{better} is better." + (f" Speed-ups are over {baseline}." if baseline else "")


def _in_order(points: Sequence[dict[str, Point | None]], rate: bool) -> list[str]:
    """As in the fullest column. A row that it lacks is placed by scaling another column to it."""
    columns = [
        {
            name: min(max(point.figure.value, 1e-9), 1e12)
            for name, point in column.items()
            if point and point.entry.status != "failed"
        }
        for column in points
    ]
    values: dict[str, float] = {}
    for column in sorted(columns, key=len, reverse=True):
        scale = median([values[name] / column[name] for name in column if name in values] or [1])
        values = {name: value * scale for name, value in column.items()} | values
    without = sorted({name for column in points for name in column} - set(values))
    return sorted(values, key=lambda name: values[name], reverse=rate) + without


def _baseline(
    wanted: str, names: Sequence[str], points: Sequence[dict[str, Point | None]]
) -> str | None:
    """Where the wanted one has no figure, the slowest of those that most columns have."""
    counts = Counter(
        name
        for column in points
        for name, point in column.items()
        if point and point.entry.status != "failed"
    )
    if len(counts) < 2:
        return None
    return wanted if wanted in counts else max(reversed(names), key=lambda name: counts[name])


def _speed_up(point: Point | None, base: Point | None) -> str:
    if not point or not base:
        return ""
    if point is base:
        return "baseline"
    ratio = speed_up(point.figure, base.figure)
    return f"{number(ratio)}\N{MULTIPLICATION SIGN}" if ratio else ""
