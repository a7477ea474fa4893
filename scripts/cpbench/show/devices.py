"""The table of a device's figures. Its subject names the device."""

from collections.abc import Iterator

from cpbench.result.schema import Figure, has_transfers
from cpbench.show.cells import ABSENT, Table, Timed, interval, name, number
from cpbench.show.headlines import caveats

WORK = {"stream": "encrypt", "decrypt_stream": "decrypt"}


def on_device(subject: str, timed: Timed, brief: bool) -> Iterator[Table]:
    """A row for each direction, and a column for each unit, without and with transfers."""
    figures = [figure for _, line in timed for figure in line.figures]
    columns = list(dict.fromkeys(map(_column, figures)))
    columns.sort(key=lambda column: column[0] != figures[0].unit)
    rows = []
    for work in dict.fromkeys(map(_work, figures)):
        for entry, line in timed:
            if found := {_column(f): _cell(f, brief) for f in line.figures if _work(f) == work}:
                rows.append([name(entry), work, *(found.get(c, ABSENT) for c in columns)])

    notes = [f"noisy: {doubt}" for doubt in dict.fromkeys(f.doubt for f in figures) if doubt]
    notes += (
        f"cycles are wall time at the {ghz:g} GHz that the device reports, and were not counted"
        for ghz in dict.fromkeys(figure.core_ghz for figure in figures)
        if ghz
    )
    notes += [] if brief else ["in brackets, the range of the samples"]
    yield Table(
        f"{subject}: many streams ({figures[0].basis})",
        ["implementation", "work", *(f"{unit}\n{how}" for unit, how in columns)],
        "ll" + "r" * len(columns),
        rows,
        [*notes, *caveats(timed)],
    )


def _work(figure: Figure) -> str:
    return WORK.get(figure.metric.removesuffix("_rate"), figure.metric)


def _column(figure: Figure) -> tuple[str, str]:
    return figure.unit, "with transfers" if has_transfers(figure) else "no transfers"


def _cell(figure: Figure, brief: bool) -> str:
    spread = "" if brief else f" ({interval(figure)})"
    return number(figure.value) + spread
