"""Chooses the tables of a result, and says where and how its figures were taken."""

from collections.abc import Iterator
from dataclasses import replace

from cpbench.result.rows import find
from cpbench.result.schema import Entry, Figure, Line, Result
from cpbench.show.cells import (
    Table,
    Timed,
    comparable_basis,
    grouped,
    key_and_iv,
    number,
    rank,
    where,
)
from cpbench.show.devices import on_device
from cpbench.show.grids import details
from cpbench.show.headlines import caveats, side_by_side, with_intervals
from cpbench.show.outcome import left_out, outcome, timed_line

__all__ = ["EXACT_BASES", "PARTIAL", "Table", "describe", "drivers", "number", "tables"]

PARTIAL = "PARTIAL: this run was interrupted."
EXACT_BASES = {
    "simulated": "Simulated cycles are exact, from a simulator of the part.",
    "modelled": "Modelled cycles come from a model of the core's pipeline, and are not measured.",
}


def describe(result: Result) -> list[str]:
    """A title, and lines to go under it."""
    machine, clock = result.machine, result.clock
    kind = f", {machine.core_kind}" if machine.core_kind else ""
    lines = [f"{machine.label}: {machine.cpu}{kind}, {result.date:%Y-%m-%d %H:%M %Z}"]
    if result.partial:
        lines.append(PARTIAL)
    if clock:
        how = {
            "counter": "core cycles from the hardware counter",
            "calibrated": f"core cycles, from {clock.timer} calibrated around every sample",
        }.get(clock.basis, f"wall time from {clock.timer}, not cycles")
        error = clock.chain_error
        check = "" if error is None else f"; {error:+.2%} off on a chain of known cost"
        lines.append(f"Clock: {how}{check}.")
    bases = {f.basis for e in result.entries for ln in e.lines for f in ln.figures}
    lines += (meaning for basis, meaning in EXACT_BASES.items() if basis in bases)
    return lines


def drivers(result: Result) -> list[str]:
    return [f"Driver of {name}: {t.driver}." for name, t in result.targets.items() if t.driver]


def tables(result: Result) -> Iterator[Table]:
    for group in groups(result):
        for table in _group_tables(group):
            yield replace(table, title=f"{table.title}; {key_and_iv(group[0][0])}")
    yield from outcome(result)


def groups(result: Result, merge_exact: bool = False) -> Iterator[Timed]:
    """The rows that may share a table, fastest first. Emulated targets may be merged."""
    timed = [(entry, line) for entry in result.entries if (line := timed_line(entry))]
    timed.sort(key=lambda pair: pair[0].status == "failed")

    def kind(pair: tuple[Entry, Line]) -> tuple[object, ...]:
        entry, lead = pair[0], _lead(pair[1])
        place = None if merge_exact and not lead.quality else where(entry.target, entry.device)
        failed = entry.status == "failed"
        return place, entry.cipher, key_and_iv(entry), failed, lead.unit, comparable_basis(lead)

    for group in grouped(timed, kind).values():
        targets = list(dict.fromkeys(entry.target for entry, _ in group))
        yield sorted(group, key=lambda pair: (targets.index(pair[0].target), _standing(pair[1])))


def subject(group: Timed) -> str:
    first = group[0][0]
    alone = all(entry.target == first.target for entry, _ in group)
    place = where(first.target, first.device) if alone else "other targets"
    return f"{'FAILED: ' if first.status == 'failed' else ''}{first.cipher} on {place}"


def _group_tables(group: Timed) -> Iterator[Table]:
    first, title = group[0][0], subject(group)
    if first.device:
        yield from on_device(title, group, brief=False)
        return
    if any(figure.quality for _, line in group for figure in line.figures):
        headlines = with_intervals(title, group)
    else:
        headlines = side_by_side(title, group)
    yield from (replace(t, notes=[*t.notes, *left_out_notes(group)]) for t in headlines)
    failures = list(caveats(group)) if first.status == "failed" else []
    yield from (replace(t, notes=[*t.notes, *failures]) for t in details(title, group))


def _lead(line: Line) -> Figure:
    return find(line, "stream") or next(f for f in line.figures if f.unit != "bytes")


def _standing(line: Line) -> tuple[str, float]:
    lead = _lead(line)
    return lead.scope or "", rank(lead)


def left_out_notes(group: Timed) -> list[str]:
    notes = (f"{entry.target}: {note}" for entry, _ in group for note in left_out(entry))
    return list(dict.fromkeys(notes))
