"""A table of text, which every format only has to draw, and the wording that all tables share."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import TypeVar

from cpbench.result.query import higher_is_better
from cpbench.result.schema import Entry, Figure, Line

K = TypeVar("K")
T = TypeVar("T")

Timed = Sequence[tuple[Entry, Line]]

ABSENT = "-"
TIE_NOTE = "= a tie: its interval overlaps another."
CONSTANT_TIME = "const. time"
SPEEDS = {
    "stream": "stream",
    "packet40": "40 B",
    "packet576": "576 B",
    "packet1500": "1500 B",
    "imix": "IMIX",
    "agility": "agility",
}
COSTS = {
    "encrypt_block": "encrypt a block",
    "decrypt_block": "decrypt a block",
    "block_latency": "block latency",
    "key_setup": "key setup",
    "decrypt_key_setup": "key setup to decrypt",
    "iv_setup": "IV setup",
}
SIZES = {"code_bytes": "code", "ram_bytes": "RAM", "state_bytes": "state", "stack_bytes": "stack"}


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]  # a line feed parts a heading from its unit
    align: str  # l or r for each column
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def only_columns(table: Table, places: Sequence[int]) -> Table:
    lines = (table.columns, table.align, *table.rows)
    columns, align, *rows = ([line[i] for i in places] for line in lines)
    return Table(table.title, columns, "".join(align), rows, table.notes)


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def comparable_basis(figure: Figure) -> str:
    """A hardware counter and a calibrated timer both give core cycles."""
    return "counter" if figure.basis == "calibrated" else figure.basis


def rank(figure: Figure) -> float:
    """Sorts the best first."""
    return -figure.value if higher_is_better(figure.unit) else figure.value


def plain_name(entry: Entry) -> str:
    return f"{entry.impl}:{entry.variant}" if entry.variant else entry.impl


def name(entry: Entry) -> str:
    """For a row with figures, which must not pass for verified when it is copied out."""
    return plain_name(entry) + ("" if entry.status == "verified" else f" ({entry.status})")


def where(target: str, device: str | None) -> str:
    """A target never goes without its device, which may be no more than a CPU."""
    return f"{target} [{device}]" if device else target


def key_and_iv(entry: Entry) -> str:
    return f"{entry.key_bits}-bit key" + (f", {entry.iv_bits}-bit IV" if entry.iv_bits else "")


def number(value: float) -> str:
    """Three significant digits, or more before the point: quiet figures repeat to about that."""
    rounded = float(f"{value:.3g}")
    return f"{value:.{max(2 - floor(log10(rounded)), 0) if rounded else 0}f}"


def amount(figure: Figure) -> str:
    if figure.quality:
        return number(figure.value)
    # Exact, and so worth a digit more.
    whole = figure.value >= 999.95 or (figure.value % 1 == 0 and "/" not in figure.unit)
    return f"{figure.value:.0f}" if whole else f"{figure.value:#.4g}"


def interval(figure: Figure) -> str:
    return f"{number(figure.low)}-{number(figure.high)}"


def split_marks(cell: str) -> tuple[str, str]:
    """A number or a heading, and the marks after it that point to notes: `*`, `=` and `(a)`."""
    marks = re.search(r"\*?=?( \([a-z]\))?\Z", cell)
    assert marks
    return cell[: marks.start()], marks[0]
