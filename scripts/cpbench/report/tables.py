"""A table of figures, with the marks and notes that must go wherever a figure does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from cpbench.report.archive import Point, Run, Sighting
from cpbench.report.terms import SIZE, Kind, label, position
from cpbench.result.query import is_best, is_tied
from cpbench.result.schema import WITH_TRANSFERS, has_transfers
from cpbench.show.cells import amount, number

_SCOPE = "Scope: "
_Column = tuple[int, str, int, str, bool]  # its position; metric, length and unit; with transfers


@dataclass(slots=True)
class Cell:
    text: str = ""
    under: str = ""  # a second line, in small type
    href: str = ""  # from the site's root
    style: str = ""  # classes of site.css
    hint: str = ""
    key: float | None = None  # to sort by; a figure that may not be ranked has none
    best: bool = False
    flags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass
class Table:
    name: str  # of its downloads, and unique in the site
    title: str
    kind: Kind | None = None
    remark: str = ""
    head: list[Cell] = field(default_factory=list)
    rows: list[list[Cell]] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)  # each with its letter
    data: list[Point | Sighting | dict[str, object]] = field(default_factory=list)
    folded: bool = False

    def note(self, *texts: str | None) -> tuple[str, ...]:
        """Notes go by letter: a raised digit beside a figure would read as a power."""
        notes = self.notes
        return tuple(notes.setdefault(text, _letters(len(notes))) for text in texts if text)

    def add_column(self, heading: Cell, cells: Sequence[Cell]) -> None:
        """A scope that holds for every figure of the column is noted once, in its heading."""
        scopes = {letter for text, letter in self.notes.items() if text.startswith(_SCOPE)}
        figures = [cell for cell in cells if cell.style.startswith("figure")]
        shared = scopes.intersection(*(cell.notes for cell in figures)) if figures else set()
        heading.notes += tuple(shared)
        self.head.append(heading)
        for row, cell in zip(self.rows, cells, strict=True):
            if shared:
                cell.notes = tuple(letter for letter in cell.notes if letter not in shared)
            row.append(cell)

    def figure(self, point: Point | None, usual: Run | None = None) -> Cell:
        """A figure from another run than the `usual` one says so."""
        if not point:
            return Cell("\N{EN DASH}", style="none")
        self.data.append(point)
        figure, entry, run = point.figure, point.entry, point.run
        failed = entry.status == "failed"
        interval = ""
        if figure.low != figure.high:
            interval = f"{number(figure.low)}\N{EN DASH}{number(figure.high)}"
        flags: list[str] = [entry.status] * (entry.status != "verified")
        flags += ["noisy"] * (figure.quality == "noisy")
        # What follows the bracket is a count, which would make a note of every cell.
        doubt = figure.doubt and figure.doubt.partition(" (")[0]
        spread = interval and f"interval {interval}"
        hints = (f"{figure.unit}, {figure.basis}", spread, figure.doubt, point.line.compiler)
        return Cell(
            amount(figure),
            interval,
            run.link,
            "figure failed" if failed else "figure",
            "\n".join((*filter(None, hints), f"{run.host.label}, {run.when}")),
            None if failed else figure.value,
            flags=tuple(flags),
            notes=self.note(
                f"Failed: {entry.reason}" if failed else None,
                doubt and f"Noisy: {doubt}",
                figure.scope and _SCOPE + figure.scope,
                f"From the run of {run.when}." if usual and run is not usual else None,
            ),
        )

    def add_facts(self, row: dict[str, Cell]) -> None:
        """A row of a table that holds no figures, by the headings of its columns."""
        self.head = [Cell(text, style="figure" * (c.key is not None)) for text, c in row.items()]
        self.rows.append(list(row.values()))
        self.data.append(
            {text: "; ".join(filter(None, (c.text, c.under, *c.flags))) for text, c in row.items()}
        )

    def status(self, seen: Sighting) -> Cell:
        """In the place of a figure, why there is none."""
        self.data.append(seen)
        status, reason = seen.entry.status, seen.entry.reason
        return Cell(
            status if status in ("failed", "skipped") else "not timed",
            href=seen.run.link,
            style=f"absent {status}",
            hint=f"{seen.run.host.label}, {seen.run.when}",
            notes=self.note(reason and f"{status.capitalize()}: {reason}"),
        )


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + ascii_lowercase[index % 26]


def rank(cells: Sequence[Cell], points: Sequence[Point | None]) -> list[Point | None]:
    """Marks the best of a column and its ties, and returns the points that could be ranked.

    Those are the ones that have not failed and whose work is the metric's own, or failing that
    the most usual. Code that is only consistent with itself never beats verified code.
    """
    sound = [point for point in points if point and point.entry.status != "failed"]
    scopes = [point.figure.scope for point in sound]
    scope = None if None in scopes else max(scopes, key=scopes.count, default=None)
    ranked = [
        p if p and p.entry.status != "failed" and p.figure.scope == scope else None for p in points
    ]
    rivals = [p for p in ranked if p and p.entry.status == "verified"] or [p for p in ranked if p]
    column = [point.figure for point in rivals]
    for cell, point in zip(cells, ranked, strict=True):
        cell.key = point.figure.value if point else None
        if point and any(point is rival for rival in rivals) and sum(map(bool, ranked)) > 1:
            cell.best = is_best(point.figure, column)
            # Exact figures that are equal can be seen to be.
            if point.figure.quality and is_tied(point.figure, column):
                cell.flags += ("tie",)
    return ranked


@dataclass(frozen=True)
class Subject:
    """A row of a table of metrics."""

    lead: Cell
    points: Sequence[Point]
    run: Run
    caveat: str | None = None


def metric_tables(
    name: str, heading: str, subjects: Sequence[Subject], ranked: bool
) -> list[Table]:
    """Metrics across, in one table for each kind of figure, and another for whole messages."""
    groups: dict[tuple[Kind, bool], dict[int, list[Point]]] = {}
    for row, subject in enumerate(subjects):
        for point in subject.points:
            rows = groups.setdefault((point.kind, point.figure.metric == "message"), {})
            rows.setdefault(row, []).append(point)

    tables = []
    for (kind, messages), rows in sorted(groups.items()):
        title = "Whole messages, with key and IV setup" if messages else "Speed"
        table = Table(
            f"{name}_{kind.name}{'-messages' * messages}",
            "Memory" if kind == SIZE else title,
            kind,
            head=[Cell(heading)],
            folded=messages,
        )
        _fill(table, [(subjects[row], points) for row, points in rows.items()], ranked)
        tables.append(table)
    return tables


def _fill(table: Table, rows: Sequence[tuple[Subject, list[Point]]], ranked: bool) -> None:
    def column_of(point: Point) -> _Column:
        f = point.figure
        length = (f.length or 0) * (f.metric == "message")
        return position(f.metric), f.metric, length, f.unit, has_transfers(f)

    found: list[dict[_Column, Point]] = []
    usual: list[Run] = []
    for subject, points in rows:
        # A metric that was taken in several scopes needs a row for each.
        layers: list[dict[_Column, Point]] = []
        for point in points:
            column = column_of(point)
            if not (free := [layer for layer in layers if column not in layer]):
                free = [{}]
                layers += free
                lead = subject.lead
                notes = table.note(subject.caveat)
                table.rows.append([Cell(lead.text, lead.under, lead.href, lead.style, notes=notes)])
                usual.append(subject.run)
            free[0][column] = point
        found += layers

    for column in sorted({column for row in found for column in row}):
        _, metric, length, unit, transfers = column
        chosen = [row.get(column) for row in found]
        cells = [table.figure(point, run) for point, run in zip(chosen, usual, strict=True)]
        if ranked:
            rank(cells, chosen)
        table.add_column(
            Cell(label(metric, length), unit + f"\n{WITH_TRANSFERS}" * transfers, style="figure"),
            cells,
        )
