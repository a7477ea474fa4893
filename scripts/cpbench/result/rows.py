"""A result as flat rows, with the public columns in their fixed order."""

from collections.abc import Iterator

from msgspec import Struct

from cpbench.result.query import fastest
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


def find(
    line: Line | None, metric: str, length: int | None = None, basis: str | None = None
) -> Figure | None:
    """Where a metric has both, cycles come before instructions."""
    for figure in line.figures if line else ():
        wanted = length in (None, figure.length) and basis in (None, figure.basis)
        if figure.metric == metric and wanted:
            return figure
    return None


def shown_line(entry: Entry) -> Line | None:
    """The compiler line that was fastest on the long stream, or else one that tells the status."""
    lines = [line for line in entry.lines if line.status == entry.status]
    if timed := [(line, stream) for line in lines if (stream := find(line, "stream"))]:
        values = [stream.value for _, stream in timed]
        exact = not any(stream.quality for _, stream in timed)
        return timed[values.index(min(values)) if exact else fastest(values)][0]
    return lines[0] if lines else None


def rows(result: Result) -> Iterator[Row]:
    for entry in result.entries:
        line = shown_line(entry)
        for figure in (line and line.figures) or (None,):
            yield Row(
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
