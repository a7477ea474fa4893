"""A machine's stream ciphers in eSTREAM's columns. The yardstick is data: see reports/suite/."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from cpbench.files import read_toml
from cpbench.report.archive import Archive, Place, Point, Record, grouped
from cpbench.report.page import Page, Site
from cpbench.report.pages import rivals
from cpbench.report.tables import Cell, Table
from cpbench.result.query import speed_up
from cpbench.show.cells import COSTS, SPEEDS, number

PATH = "ciphers.html"
_COLUMNS = SPEEDS | {metric: COSTS[metric] for metric in ("key_setup", "iv_setup")}


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    yardsticks: tuple[str, ...]


def load_yardsticks() -> tuple[str, ...]:
    return read_toml(rivals.FOLDER / "estream.toml", Settings).yardsticks


def compared(archive: Archive) -> Iterator[tuple[Place, list[Record]]]:
    """The places that timed several stream ciphers, and not just the yardsticks."""
    yardsticks = set(load_yardsticks())
    for place, everything in archive.by_place.items():
        records = [record for record in everything if record.current.entry.iv_bits is not None]
        timed = {record.cipher for record in records if rivals.scales([record], "stream")}
        if len(timed) > 1 and timed - yardsticks:
            yield place, records


def pages(site: Site) -> Iterator[Page]:
    yardsticks = load_yardsticks()
    sections = []
    for place, records in compared(site.archive):
        scales = rivals.scales(records, "stream")
        tables = [_table(place, records, scale, yardsticks) for scale in scales]
        sections.append(rivals.section(site.archive, place, tables))
    if sections:
        yield Page(PATH, "estream.html", "Ciphers in eSTREAM's columns", sections)


def _table(
    place: Place, records: Sequence[Record], scale: rivals.Scale, yardsticks: Sequence[str]
) -> Table:
    ciphers = {group[0].cipher: group for group in grouped(records, lambda r: r.cipher)}
    leaders = {name: rivals.leaders(group, scale, "stream") for name, group in ciphers.items()}
    yardstick = next((leaders[name][0][0] for name in yardsticks if leaders.get(name)), None)
    pairs = [pair for found in leaders.values() for pair in found]
    pairs.sort(key=lambda p: (p[0] is not yardstick, p[1].figure.scope or "", p[1].figure.value))
    chosen = [record for record, _ in pairs]

    name = f"estream_{rivals.anchor(place)}_{scale.name}"
    table = rivals.start(name, "Speed", scale.kind, [(r.cipher, r) for r in chosen])
    entries = [record.current.entry for record in chosen]
    table.add_column(Cell("key, IV", "bits"), [Cell(f"{e.key_bits}, {e.iv_bits}") for e in entries])
    usual = rivals.usual_run(chosen)
    for metric, heading in _COLUMNS.items():
        points = [scale.find(record, metric) for record in chosen]
        base = scale.find(yardstick, metric)
        cells = rivals.add_figures(table, heading, chosen, points, usual)
        for cell, point in zip(cells, points, strict=False):
            cell.under = _against(point, base)

    if yardstick:
        table.rows[0][0].flags = ("yardstick",)
        table.remark = f"Under each figure is its cost over that of {yardstick.cipher}"
        table.remark += f"/{yardstick.name}. Lower is better."
    else:
        table.remark = f"Lower is better. For ratios, also time {yardsticks[0]} here."
    table.remark += rivals.absences(ciphers, (record.cipher for record in chosen))
    return table


def _against(point: Point | None, base: Point | None) -> str:
    if not point or not base or point.figure.scope != base.figure.scope:
        return ""
    cost = speed_up(base.figure, point.figure)
    return f"{number(cost)}\N{MULTIPLICATION SIGN}" if cost else ""
