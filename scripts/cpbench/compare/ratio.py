"""The ratio of two figures, and whether it is a change."""

from dataclasses import dataclass
from math import inf
from typing import Literal

from cpbench.result.query import higher_is_better
from cpbench.result.schema import Figure

Verdict = Literal["same", "unsure", "better", "worse"]

DEFAULT_THRESHOLD = 5.0  # percent: twice the worst difference seen between two quiet figures

# A noisy figure's interval holds the samples of its own run, and says little of the next run: a
# neighbour on the core can halve the speed for as long as a figure takes.
NOISY_FACTOR = 2.0


@dataclass(frozen=True)
class Ratio:
    """B over A. It is infinite where A is 0 and B is not."""

    value: float
    low: float
    high: float


def ratio(a: Figure, b: Figure) -> Ratio:
    """The interval joins the far ends of both, which assumes nothing of their errors' shapes."""
    return Ratio(_over(b.value, a.value), _over(b.low, a.high), _over(b.high, a.low))


def judge(a: Figure, b: Figure, threshold: float) -> Verdict:
    """A change needs the whole interval beyond the threshold, which is in percent.

    Asking only that the interval leave out 1 would, among hundreds of figures, find some in
    every run.
    """
    cost = ratio(b, a) if higher_is_better(a.unit) else ratio(a, b)
    tolerated = 1 + threshold / 100
    bar = max(tolerated, NOISY_FACTOR) if "noisy" in (a.quality, b.quality) else tolerated
    if cost.low > bar:
        return "worse"
    if cost.high < 1 / bar:
        return "better"
    return "same" if 1 / tolerated <= cost.value <= tolerated else "unsure"


def _over(top: float, bottom: float) -> float:
    if bottom:
        return top / bottom
    return inf if top else 1.0
