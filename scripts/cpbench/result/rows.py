"""A result as flat rows, with the public columns in their fixed order."""

from collections.abc import Iterator

from msgspec import Struct

from cpbench.result.query import shown_line
from cpbench.result.schema import Entry, Figure, Line, Result


class Row(Struct, frozen=True, kw_only=True):
    machine: str
    target: str
    cipher: str
    impl: str
    compiler: str
    variant: str | None
    device: str | None = None
    key_bits: int | None
    iv_bits: int | None
    length: int | None = None
    constant_time: str = "unchecked"
    scope: str | None = None
    status: str
    reason: str | None
    metric: str | None = None
    value: float | None = None
    low: float | None = None
    high: float | None = None
    unit: str | None = None
    basis: str | None = None
    quality: str | None = None
    constant_time_detail: str | None = None


_FROM_FIGURE = [name for name in Row.__struct_fields__ if name in Figure.__struct_fields__]


def rows(result: Result) -> Iterator[Row]:
    for entry in result.entries:
        line = shown_line(entry)
        for figure in (line and line.figures) or (None,):
            yield row_of(result, entry, line, figure)


def row_of(result: Result, entry: Entry, line: Line | None, figure: Figure | None) -> Row:
    return Row(
        machine=result.machine.label,
        target=entry.target,
        cipher=entry.cipher,
        impl=entry.impl,
        compiler=line.compiler if line else "",
        variant=entry.variant,
        device=entry.device,
        key_bits=entry.key_bits,
        iv_bits=entry.iv_bits,
        constant_time=line.constant_time.verdict if line else "unchecked",
        constant_time_detail=line.constant_time.detail if line else "it did not run",
        status=entry.status,
        reason=entry.reason,
        **({name: getattr(figure, name) for name in _FROM_FIGURE} if figure else {}),
    )
