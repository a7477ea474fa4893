"""The tables that rank implementations. Only figures of the same work share one."""

from collections.abc import Iterator
from dataclasses import replace

from cpbench.result.query import is_tied
from cpbench.result.rows import find
from cpbench.result.schema import Figure, Line
from cpbench.show.cells import (
    CONSTANT_TIME,
    COSTS,
    SIZES,
    SPEEDS,
    TIE_NOTE,
    Table,
    Timed,
    comparable_basis,
    grouped,
    interval,
    name,
    number,
    only_columns,
    plain_name,
    rank,
)
from cpbench.show.grids import Column, bases, grid

HEADLINES = {
    "stream": "long stream",
    "packet576": "576-byte packets",
    "encrypt_block": "encrypting a block",
    "decrypt_block": "decrypting a block",
}
MAX_NAMED_DOUBTS = 3


def with_intervals(subject: str, timed: Timed) -> Iterator[Table]:
    """One table for each headline metric, and for each way in which its work differs."""
    for metric, topic in HEADLINES.items():
        found = [(e, line, f) for e, line in timed if (f := find(line, metric))]
        found.sort(key=lambda triple: (triple[2].scope or "", rank(triple[2])))
        for peers in grouped(found, lambda triple: _work(triple[2])).values():
            column = [figure for _, _, figure in peers]
            rows = [
                (
                    name(entry),
                    number(figure.value) + ("=" if is_tied(figure, column) else ""),
                    interval(figure),
                    figure.quality or "exact",
                    line.constant_time.verdict,
                    line.compiler,
                )
                for entry, line, figure in peers
            ]
            first = peers[0][2]
            doubts = [(plain_name(entry), f.doubt) for entry, _, f in peers if f.doubt]
            notes = [f"noisy: {who}: {doubt}" for who, doubt in doubts]
            if len(notes) > MAX_NAMED_DOUBTS:
                notes = sorted({f"noisy: {doubt.partition(' (')[0]}" for _, doubt in doubts})
            notes += [TIE_NOTE] if any(row[1].endswith("=") for row in rows) else []
            table = Table(
                f"{subject}: {topic}{f', {first.scope}' * bool(first.scope)} ({first.basis})",
                (
                    "implementation",
                    first.unit,
                    "interval",
                    "quality",
                    CONSTANT_TIME,
                    "compiler",
                ),
                "lrrlll",
                rows,
                [*notes, *caveats([(entry, line) for entry, line, _ in peers])],
            )
            yield _without_empty_verdicts(table)


def side_by_side(subject: str, timed: Timed) -> Iterator[Table]:
    """With no intervals to show, one table has room for all the headline metrics."""
    for peers in by_scopes(timed):
        columns = _columns(peers)
        columns += (Column("stream", "stream", basis) for basis in bases(peers)[1:])
        if table := _overview(subject, peers, [*columns, *_sizes("code", "RAM", "stack")]):
            users = grouped(peers, lambda pair: pair[1].compiler)
            lines = [
                line if len(users) == 1 else f"{', '.join(plain_name(e) for e, _ in pairs)}: {line}"
                for line, pairs in users.items()
            ]
            yield replace(table, notes=[*table.notes, *lines])


def across_targets(subject: str, timed: Timed) -> Iterator[Table]:
    """The shortest form. Each target's rows stay together, ranked only among themselves."""
    targets = grouped(timed, lambda pair: pair[0].target).values()
    blocks = [peers for pairs in targets for peers in by_scopes(pairs)]
    pairs = [pair for peers in blocks for pair in peers]
    if table := _overview(subject, pairs, [*_columns(pairs), *_sizes("code", "RAM")]):
        firsts = ["" if row else e.target for peers in blocks for row, (e, _) in enumerate(peers)]
        yield replace(
            table,
            columns=["target", *table.columns],
            align="l" + table.align,
            rows=[[first, *row] for first, row in zip(firsts, table.rows, strict=True)],
        )


def caveats(timed: Timed) -> Iterator[str]:
    """What must stay with the figures, wherever the table is pasted."""
    for entry, shown in timed:
        if entry.status == "failed":
            yield f"{plain_name(entry)} FAILED: {entry.reason}"
        leaky = [line.compiler for line in entry.lines if line.constant_time.verdict == "leaks"]
        if leaky and shown.constant_time.verdict != "leaks":
            yield f"{plain_name(entry)} leaks when built by {leaky[0]}"


def _overview(subject: str, timed: Timed, columns: list[Column]) -> Table | None:
    if not (table := grid(subject, "", timed, columns)):
        return None
    verdicts = (line.constant_time.verdict for _, line in timed)
    table = replace(
        table,
        columns=[*table.columns, CONSTANT_TIME],
        align=table.align + "l",
        rows=[[*row, verdict] for row, verdict in zip(table.rows, verdicts, strict=True)],
        notes=[*table.notes, *caveats(timed)],
    )
    return _without_empty_verdicts(table)


def _without_empty_verdicts(table: Table) -> Table:
    place = table.columns.index(CONSTANT_TIME)
    if any(row[place] != "unchecked" for row in table.rows):
        return table
    return only_columns(table, [i for i in range(len(table.columns)) if i != place])


def _columns(timed: Timed) -> list[Column]:
    labels = SPEEDS | COSTS
    return [Column(labels[m].removesuffix(" a block"), m, bases(timed)[0]) for m in HEADLINES]


def _sizes(*labels: str) -> list[Column]:
    return [Column(label, metric) for metric, label in SIZES.items() if label in labels]


def by_scopes(timed: Timed) -> list[Timed]:
    def scopes(line: Line) -> tuple[str, ...]:
        return tuple(sorted({f.scope for f in line.figures if f.metric in HEADLINES and f.scope}))

    groups = grouped(timed, lambda pair: scopes(pair[1]))
    return [groups[key] for key in sorted(groups, key=len)]


def _work(figure: Figure) -> tuple[str | None, ...]:
    return figure.scope, figure.unit, comparable_basis(figure)
