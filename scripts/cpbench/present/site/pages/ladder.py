"""What each technique saves, beside the paper's claim. The rungs are data: see reports/ladder/."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from cpbench import paths
from cpbench.grouping import groups
from cpbench.present.site.links import slug
from cpbench.present.site.page import Page, Section, Site
from cpbench.present.site.pages.parts import AES_BLOCK_BYTES
from cpbench.present.table import ABSENT, Cell, Table, flat
from cpbench.result.archive import Archive, Point, Record
from cpbench.result.query import COUNTED, MEASURED, MODELLED
from cpbench.toml_file import read_toml

PATH = "ladder.html"
FOLDER = paths.DATA / "reports" / "ladder"

_METRICS = {
    "instructions": "stream",
    "loads": "stream_loads",
    "stores": "stream_stores",
    "other": "stream_other",
}
_UNIT = "instructions/block"
Counts = dict[str, float]  # for one block, by the keys of _METRICS


class Rung(Struct, frozen=True, forbid_unknown_fields=True):
    variant: str
    technique: str
    section: str
    explanation: str  # why our count differs, without measured figures
    over: str | None = None  # the rung that it is compared with; the baseline has none
    claimed: int | None = None  # the paper's saving, or its total for the baseline


class Ladder(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    target: str
    cipher: str
    impl: str
    rungs: tuple[Rung, ...]


def load_ladders(folder: Path = FOLDER) -> dict[str, Ladder]:
    return {file.stem: read_toml(file, Ladder) for file in sorted(folder.glob("*.toml"))}


def climbed(archive: Archive) -> Iterator[tuple[str, Ladder, list[Record]]]:
    """Every machine counts the same, so the one with the most rungs, and then the newest, does."""

    def merit(records: Sequence[Record]) -> tuple[object, ...]:
        return sum(bool(_counts(r)) for r in records), max(r.current.run.age for r in records)

    for name, ladder in load_ladders().items():
        wanted = ladder.target, ladder.cipher, ladder.impl
        rows = (
            r for r in archive.records if (r.place.target, r.cipher, r.newest.entry.impl) == wanted
        )
        places = groups(rows, lambda record: record.place)
        if counted := [records for records in places if any(map(_counts, records))]:
            yield slug(name), ladder, max(counted, key=merit)


def pages(site: Site) -> Iterator[Page]:
    sections = [
        Section(name, ladder.title, [_table(f"ladder_{name}", ladder, records)])
        for name, ladder, records in climbed(site.archive)
    ]
    if sections:
        yield Page(PATH, "ladder.html", "The technique ladder", sections)


def _counts(record: Record | None) -> Counts:
    if not record or record.failed:
        return {}
    points = {name: record.find(metric, COUNTED) for name, metric in _METRICS.items()}
    return {name: p.figure.value * AES_BLOCK_BYTES for name, p in points.items() if p}


def _cycles(record: Record | None) -> Point | None:
    if not record or record.failed:
        return None
    return record.find("stream", MEASURED) or record.find("stream", MODELLED)


def _table(name: str, ladder: Ladder, records: Sequence[Record]) -> Table:
    by_variant = {record.newest.entry.variant: record for record in records}
    speed = next(filter(None, map(_cycles, records)), None)
    table = Table(name, f"{ladder.cipher}/{ladder.impl} on {ladder.target}")
    table.head = [
        Cell("technique"),
        Cell("counted", _UNIT, style="figure"),
        Cell("saving counted", _UNIT, style="figure"),
        Cell("the paper's saving", _UNIT, style="figure theirs"),
    ]
    if speed:
        place = records[0].place
        where = f"{speed.figure.unit}\n{place.name}"
        table.head.append(Cell(speed.method.name, where, style="figure"))
    table.head.append(Cell("our saving against the paper's"))

    download: list[dict[str, object]] = []
    for rung in ladder.rungs:
        record = by_variant.get(rung.variant)
        counts = _counts(record)
        saved, saving = _saving(table, record, by_variant.get(rung.over) if rung.over else None)
        under = f"{rung.variant}, section {rung.section}" + (
            f"\nover {rung.over}" if rung.over else ""
        )
        row = [
            Cell(rung.technique, under, record, "name"),
            table.status(record.verdict) if record and not counts else _instructions(counts),
            saving,
            _claim(rung),
        ]
        row += [table.figure(_cycles(record))] if speed else []
        table.rows.append([*row, Cell(rung.explanation, style="prose")])
        download.append(_download(ladder, rung, record, saved))
    table.data = list(download)
    return table


def _saving(table: Table, record: Record | None, base: Record | None) -> tuple[Counts, Cell]:
    after, before = _counts(record), _counts(base)
    if not (record and base and after and before):
        return {}, _instructions({})
    if record.current.entry.source_sha256 != base.current.entry.source_sha256:
        cell = _instructions({})
        cell.notes = table.note("The source changed between the runs that counted the two rungs.")
        return {}, cell
    saved = {name: before[name] - after[name] for name in after if name in before}
    return saved, _instructions(saved)


def _instructions(counts: Counts) -> Cell:
    if (total := counts.get("instructions")) is None:
        return Cell(ABSENT, style="none")
    split = (f"{name} {_signed(counts[name], 0)}" for name in list(_METRICS)[1:] if name in counts)
    return Cell(_signed(total, 1), "\n".join(split), style="figure split", key=total)


def _claim(rung: Rung) -> Cell:
    if rung.claimed is None:
        return Cell(ABSENT, "no figure", style="none theirs")
    under = "" if rung.over else "in all"
    return Cell(_signed(rung.claimed, 0), under, style="figure theirs", key=rung.claimed)


def _signed(value: float, digits: int) -> str:
    rounded = round(value, digits) or 0  # or it could be minus zero
    return f"{rounded:.{digits}f}".replace("-", "\N{MINUS SIGN}")


def _download(
    ladder: Ladder, rung: Rung, record: Record | None, saved: Counts
) -> dict[str, object]:
    row: dict[str, object] = {key: getattr(ladder, key) for key in ("target", "cipher", "impl")}
    row |= {key: getattr(rung, key) for key in Rung.__struct_fields__}
    row |= {"unit": _UNIT, "basis": "counted"}
    for prefix, counts in (("", _counts(record)), ("saved_", saved)):
        row |= {prefix + n: round(counts[n], 2) if n in counts else None for n in _METRICS}
    run = flat(record.current) if record else {}
    return row | {key: run.get(key) for key in ("status", "machine", "run_id")}
