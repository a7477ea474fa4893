"""What `bench` and `verify` print on the terminal. `show` has the rest."""

import fnmatch
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from cpbench.result.query import is_tied, speed_up
from cpbench.result.rows import find
from cpbench.result.schema import TOO_FEW_SAMPLES, Entry, Figure, Result
from cpbench.show.cells import (
    ABSENT,
    CONSTANT_TIME,
    COSTS,
    SPEEDS,
    TIE_NOTE,
    Table,
    Timed,
    amount,
    grouped,
    interval,
    key_and_iv,
    name,
    number,
    only_columns,
    plain_name,
    rank,
)
from cpbench.show.devices import on_device
from cpbench.show.formats import paragraphs, text_table
from cpbench.show.headlines import across_targets, by_scopes, caveats
from cpbench.show.outcome import origins, statuses, timed_line
from cpbench.show.tables import describe, groups, left_out_notes, subject

COLUMNS = 100
BUSY_SHARE = 0.2  # a core that is quiet more often than this was only given too little time
METRICS = ("stream", "packet576", "decrypt_block")
BASELINES = ("lib-openssl", "lib-*", "ref")


class Summary:
    """Prints a run in parts, as they become known. An `overview` has few words for most targets."""

    def __init__(self, overview: bool) -> None:
        self._overview = overview
        self._described: list[str] = []
        self._shown: set[tuple[str, str, str]] = set()

    def figures(self, result: Result) -> str:
        """The tables of the entries that no earlier call has had."""
        entries = tuple(entry for entry in result.entries if _key(entry) not in self._shown)
        new = structs.replace(result, entries=entries)
        made = _overview(new) if self._overview and self._shown else tables(new)
        lines = [line for line in describe(new) if line not in self._described]
        lines = [line for line in lines if not (self._shown and line.startswith("Clock"))]
        self._described += lines
        self._shown.update(map(_key, entries))
        parts = [paragraphs(lines, COLUMNS), *(text_table(table, COLUMNS) for table in made)]
        return "".join(f"{part}\n" for part in parts if part)

    def ending(self, result: Result) -> str:
        """Failures come last, where a terminal leaves them in view."""
        if not self._overview:
            made = (table for table in (origins(result), statuses(result)) if table.rows)
            return paragraphs(_busy(result), COLUMNS) + "\n".join(map(text_table, made))
        failures = (
            f"FAILED: {entry.cipher}/{plain_name(entry)} on {entry.target}: {entry.reason}"
            for entry in result.entries
            if entry.status == "failed"
        )
        return paragraphs([*_skips(result), *_busy(result), *failures], COLUMNS)


def tables(result: Result) -> Iterator[Table]:
    for group in groups(result, merge_exact=True):
        first = group[0][0]
        if first.device:
            made = on_device(subject(group), group, brief=True)
        elif any(figure.quality for _, line in group for figure in line.figures):
            made = (_side_by_side(subject(group), peers) for peers in by_scopes(group))
        else:
            made = across_targets(subject(group), group)
        for table in made:
            title = f"{table.title}; {key_and_iv(first)}"
            yield replace(table, title=title, notes=[*table.notes, *left_out_notes(group)])


def _side_by_side(title: str, timed: Timed) -> Table:
    """The long stream, and beside it the 576-byte packet or a block cipher's decryption."""
    names = [plain_name(entry) for entry, _ in timed]
    baseline = _baseline(timed)
    headings, columns = ["implementation"], [[name(entry) for entry, _ in timed]]
    present: list[Figure] = []
    for metric in METRICS:
        figures = [find(line, metric) for _, line in timed]
        if found := [figure for figure in figures if figure]:
            present += found
            label = (SPEEDS | COSTS)[metric].removesuffix(" a block")
            unit = "" if found[0].unit == present[0].unit else f"\n{found[0].unit}/block"
            headings += (label + unit, "interval", "speed-up")
            base = figures[names.index(baseline)]
            columns += map(list, zip(*(_cells(f, found, base) for f in figures), strict=True))
    columns.append([line.constant_time.verdict for _, line in timed])

    text = "".join(cell for column in columns[1:] for cell in column)
    notes = [f"Speed-ups are over {baseline}."] if len(timed) > 1 else []
    notes += ["* noisy."] if "*" in text else []
    notes += [TIE_NOTE] if "=" in text else []
    scope = f", {present[0].scope}" if present[0].scope else ""
    table = Table(
        f"{title}: {present[0].unit}{scope} ({present[0].basis})",
        [*headings, CONSTANT_TIME],
        "l" + "r" * (len(headings) - 1) + "l",
        list(zip(*columns, strict=True)),
        [*filter(None, [" ".join(notes)]), *caveats(timed)],
    )
    if len(timed) > 1:
        return table
    return only_columns(table, [i for i, each in enumerate(table.columns) if each != "speed-up"])


def _baseline(timed: Timed) -> str:
    """Returns the first of BASELINES, or else the slowest row. A quiet one comes first."""
    lines = {plain_name(entry): line for entry, line in timed}

    def noisy(candidate: str) -> int:
        figures = (find(lines[candidate], metric) for metric in METRICS)
        return sum(figure.quality == "noisy" for figure in figures if figure)

    named = [each for pattern in BASELINES for each in fnmatch.filter(lines, pattern)]
    return min((*named, *reversed(lines)), key=noisy)


def _cells(figure: Figure | None, column: Sequence[Figure], base: Figure | None) -> list[str]:
    if not figure:
        return [ABSENT] * 3
    ratio = speed_up(figure, base) if base else None
    tie = "=" if is_tied(figure, column) else ""
    return [_marked(figure) + tie, interval(figure), number(ratio) if ratio else ABSENT]


def _overview(result: Result) -> Iterator[Table]:
    """One row for each target but the host's: its lowest figure for the first cipher."""
    timed = [(e, line) for e in result.entries if e.status != "failed" and (line := timed_line(e))]
    timed = [(entry, line) for entry, line in timed if entry.target != "native"]
    timed = [(entry, line) for entry, line in timed if entry.cipher == timed[0][0].cipher]
    rows, notes = [], list[str]()
    for target, pairs in grouped(timed, lambda pair: pair[0].target).items():
        metric = "stream_rate" if pairs[0][0].device else "stream"
        found = ((figure, e, line) for e, line in pairs if (figure := find(line, metric)))
        if best := min(found, key=lambda triple: rank(triple[0]), default=None):
            stream, entry, line = best
            packet = find(line, "packet576", basis=stream.basis)
            figures = _marked(stream), _marked(packet) if packet else ABSENT
            unit = f"{stream.unit} ({stream.basis})"
            rows.append([target, name(entry), *figures, unit, line.constant_time.verdict])
            notes += (f"{target}: {note}" for note in (entry.device, stream.scope) if note)
    if rows:
        noisy = ["* noisy"] if any("*" in row[2] + row[3] for row in rows) else []
        yield Table(
            f"{timed[0][0].cipher} on the other targets: the lowest figure of each",
            ["target", "implementation", "stream", "576 B", "unit", CONSTANT_TIME],
            "llrrll",
            rows,
            [*noisy, *notes],
        )


def _skips(result: Result) -> Iterator[str]:
    if reasons := [entry.reason or "" for entry in result.entries if entry.status == "skipped"]:
        wanted = re.findall(r"\(apt install ([^)]+)\)", " ".join(reasons))
        packages = " ".join(dict.fromkeys(" ".join(wanted).split()))
        advice = f"; some need: apt install {packages}" if packages else ""
        yield f"{len(reasons)} of {len(result.entries)} rows were skipped{advice}."


def _busy(result: Result) -> Iterator[str]:
    """One line, if sharing has cost most of the long streams their quiet figure."""
    streams = [find(timed_line(entry), "stream") for entry in result.entries]
    doubts = [f.doubt or "" for f in streams if f and f.basis in ("counter", "calibrated")]
    share = result.clock.quiet_share if result.clock else None
    starved = sum(doubt.startswith(TOO_FEW_SAMPLES) for doubt in doubts)
    if share is not None and share < BUSY_SHARE and 2 * starved > len(doubts):
        yield (
            f"The host was busy (quiet {share:.1%} of the time): "
            "stop other work, select less or raise --budget."
        )


def _marked(figure: Figure) -> str:
    return amount(figure) + ("*" if figure.quality == "noisy" else "")


def _key(entry: Entry) -> tuple[str, str, str]:
    return entry.target, entry.cipher, plain_name(entry)
