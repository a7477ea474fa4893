"""Compares figures of the same work: which is best, which are tied, and by how much they differ."""

from collections.abc import Sequence

from cpbench.result.schema import Figure

# Closer than quiet figures repeat. Among such compiler lines the first is shown, so that the
# choice, and with it every other metric of the row, does not flip from run to run.
SAME_LINE = 0.01


def higher_is_better(unit: str) -> bool:
    return unit.endswith("/s")


def fastest(costs: Sequence[float]) -> int:
    """The position of the compiler line to show, given the cost of each."""
    return next(i for i, cost in enumerate(costs) if cost <= min(costs) * (1 + SAME_LINE))


def beats(one: Figure, other: Figure) -> bool:
    """Whether the whole of one interval is better than the whole of the other."""
    return one.low > other.high if higher_is_better(one.unit) else one.high < other.low


def is_tied(figure: Figure, column: Sequence[Figure]) -> bool:
    """Whether its interval overlaps that of another figure of its column."""
    return sum(not beats(figure, other) and not beats(other, figure) for other in column) > 1


def is_best(figure: Figure, column: Sequence[Figure]) -> bool:
    """A noisy figure never is. Several can be, and are then tied."""
    return figure.quality != "noisy" and not any(beats(other, figure) for other in column)


def speed_up(figure: Figure, baseline: Figure) -> float | None:
    """None if either is noisy, or has no cost at all."""
    if "noisy" in (figure.quality, baseline.quality):
        return None
    over, under = baseline.value, figure.value
    if higher_is_better(figure.unit):
        over, under = under, over
    return over / under if 0 < over < 1e12 * under else None
