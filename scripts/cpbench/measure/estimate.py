"""Makes one figure, with its interval and its quality, from the turns of one workload."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean, median, median_low

from cpbench.measure.samples import Turn
from cpbench.result.schema import TOO_FEW_SAMPLES

# A turn counts if so many of its samples pass the probes, or a third of a shorter window.
MIN_SAMPLES = 12

# A quiet figure is a cluster of turns that agree this well. Turns of one process share its
# addresses, and those of one second share the mood of the host, so both must vary.
AGREEMENT = 0.008
MIN_TURNS, MIN_PROCESSES, MIN_SECONDS = 8, 4, 3
MIN_SHARE = 0.25  # of the turns that count: a speed that is rarer is not found in every run
MIN_VISITS = 3  # quiet samples at a position of the window, for its cost to be known

# The fastest tenth of the turns may be flukes, and so may the slowest seventh.
FAST_FLUKES, SLOW_FLUKES = 0.1, 0.15
MIN_MARGIN = 0.005  # how far runs differ, which the turns of one run do not show

# Where no call does periodic work, a sample that is this far above its turn was interrupted.
INTERRUPTED = 1.5

Costs = Mapping[int, float]  # by position


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    longest: float  # the cost of a call in the costliest sample
    samples: int
    processes: int
    doubt: str | None  # why it is noisy


@dataclass(frozen=True)
class SampleFilter:
    """Decides which samples and turns of one workload count."""

    quiet_width: float | None
    positions: int
    periodic: bool = False

    def counts(self, turn: Turn) -> bool:
        return len(turn.quiet(self.quiet_width)) >= min(MIN_SAMPLES, self.positions // 3 + 1)

    def costs(self, turn: Turn, quiet_only: bool, in_time: bool) -> Costs:
        column = turn.nanoseconds if in_time else turn.costs
        positions = turn.quiet(self.quiet_width) if quiet_only else range(len(column))
        limit = INTERRUPTED * median(column[i] for i in positions)
        return {i: column[i] for i in positions if self.periodic or column[i] <= limit}


def estimate(turns: Sequence[Turn], sample_filter: SampleFilter, in_time: bool = False) -> Estimate:
    """The cost of a call at the fastest speed that keeps coming back, or its nanoseconds.

    A disturbance only slows work down. So does a predictor of the core that has settled badly,
    which lasts until the next interrupt: such slower speeds are in the interval.
    """
    counted = [turn for turn in turns if sample_filter.counts(turn)]
    quiet = [sample_filter.costs(turn, True, in_time) for turn in counted]
    visits = Counter(position for costs in quiet for position in costs)
    known = {position for position, count in visits.items() if count >= MIN_VISITS}
    # Any position may be the one with the periodic work.
    covered = len(known) == sample_filter.positions if sample_filter.periodic else bool(known)
    # Samples from a shared core stand in where there are too few others.
    others = (
        []
        if covered
        else [sample_filter.costs(t, False, in_time) for t in turns if t not in counted]
    )
    values, peak = _means([*quiet, *others], known if covered else None)
    witnesses = values[: len(counted)] or values

    ordered = sorted(witnesses)
    anchor = ordered[max(int(len(ordered) * FAST_FLUKES), int(len(ordered) >= MIN_TURNS))]
    near = [i for i, v in enumerate(witnesses) if -AGREEMENT / 2 <= v / anchor - 1 <= AGREEMENT]
    value = median(witnesses[i] for i in near)
    cluster = [counted[i] for i in near] if counted else []

    if covered and _is_settled(cluster, len(counted)):
        doubt, low, high = None, anchor, ordered[-max(int(len(ordered) * SLOW_FLUKES), 2)]
    elif covered and len(counted) >= 2 * MIN_TURNS:
        doubt, low, high = "it has several speeds on a quiet core", ordered[0], ordered[-2]
    else:
        doubt = f"{TOO_FEW_SAMPLES} ({visits.total()}, from {len(counted)} turns)"
        low, high = ordered[0], ordered[-1]
        if sample_filter.quiet_width and not counted:
            # Sharing the core may have slowed the work as much as it slowed the probe.
            low *= min(min(median(turn.widths) for turn in turns) / sample_filter.quiet_width, 1)
    low, high = min(low, value * (1 - MIN_MARGIN)), max(high, value * (1 + MIN_MARGIN))
    processes = len({turn.process for turn in counted})
    return Estimate(value, low, high, value * peak, visits.total(), processes, doubt)


def _is_settled(cluster: Sequence[Turn], counted: int) -> bool:
    return (
        len(cluster) >= max(MIN_TURNS, MIN_SHARE * counted)
        and len({turn.process for turn in cluster}) >= MIN_PROCESSES
        and len({int(turn.time) for turn in cluster}) >= MIN_SECONDS
    )


def _means(turns: Sequence[Costs], positions: Set[int] | None) -> tuple[list[float], float]:
    """Each turn's mean over these positions or all, and the costliest position against that mean.

    This is Tukey's median polish: a cost is its turn's level times its position's weight. A
    disturbance hits any position, and the medians drop it. Real work hits the same position in
    every turn, and so stays in the weights, even for a turn whose own sample there was lost.
    """
    levels = [1.0] * len(turns)
    for _ in range(2):
        ratios = defaultdict(list)
        for costs, level in zip(turns, levels, strict=True):
            for position, cost in costs.items():
                ratios[position].append(cost / level)
        weights = {position: median_low(found) for position, found in ratios.items()}
        levels = [median(cost / weights[i] for i, cost in costs.items()) for costs in turns]
    wanted = [weights[position] for position in positions or weights]
    mean = fmean(wanted)
    return [level * mean for level in levels], max(wanted) / mean
