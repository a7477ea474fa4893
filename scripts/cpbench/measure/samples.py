"""Turns a runner's raw readings into samples, by way of the two probes."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Literal

from cpbench.runner.protocol import OPEN, Gate, Reading, Timer

STEADY = 0.005  # by how much the clock rate may differ before and after a sample
QUIET = 0.02  # by how much the issue width may differ from the quiet width

# The runner's own test is rougher than QUIET, since it knows nothing of the clock's overhead.
GATE_WIDTH = 0.94
GATE_PATIENCE = 50  # probes, or about a third of a millisecond

ClockBasis = Literal["counter", "calibrated", "timed"]


@dataclass(frozen=True)
class Clock:
    basis: ClockBasis
    timer: Timer
    latency_loops: int
    throughput_loops: int
    sample_seconds: float  # how long the work in one sample should take

    @property
    def unit(self) -> str:
        return "ns" if self.basis == "timed" else "cycles"

    @property
    def sees_contention(self) -> bool:
        return self.basis != "timed" and self.timer.has_probes

    @property
    def probe_cycles(self) -> int:
        return self.latency_loops * self.timer.probe_cycles

    @property
    def probe_slots(self) -> int:
        return self.throughput_loops * self.timer.probe_slots

    def gate(self, quiet_width: float | None) -> Gate:
        """Has a runner sample only while the core is about this wide."""
        if not quiet_width:
            return OPEN
        longest = self.probe_slots / (quiet_width * GATE_WIDTH) / self.probe_cycles
        return Gate(round(longest * 65536), GATE_PATIENCE)


@dataclass(frozen=True, eq=False)
class Turn:
    """The samples of one turn, as columns. A position holds the same calls in every turn."""

    costs: Sequence[float]  # of a call, in the clock's unit
    nanoseconds: Sequence[float]
    widths: Sequence[float]  # instructions issued a cycle, by the worse of the two probes
    steady: Sequence[int]  # whether the clock rate was the same before and after
    process: int = 0
    time: float = 0  # in seconds

    def quiet(self, quiet_width: float | None) -> Sequence[int]:
        """The positions of the samples that pass both probes. With no probes, all do.

        A width above the quiet one fails too: it means that the latency probe was held up, and
        such a sample would give a cost that is too low.
        """
        if quiet_width is None:
            return range(len(self.costs))
        low, high = quiet_width * (1 - QUIET), quiet_width * (1 + QUIET)
        return [i for i, width in enumerate(self.widths) if low <= width <= high and self.steady[i]]

    def plateau(self) -> float | None:
        """The width at which most samples sit, if there is one: a mode, never an extreme."""
        middle = median(self.widths or [0])
        near = sum(abs(width - middle) <= middle * QUIET / 2 for width in self.widths)
        return middle if middle and 2 * near > len(self.widths) else None


def convert(
    readings: Sequence[Reading], clock: Clock, calls: int, process: int = 0, time: float = 0
) -> Turn:
    overhead = _typical([reading.empty for reading in readings])
    overhead_ticks = _typical([reading.empty_ticks for reading in readings])
    calibrated, cycles, slots = clock.basis == "calibrated", clock.probe_cycles, clock.probe_slots

    costs, nanoseconds, widths, steady = array("f"), array("f"), array("f"), array("b")
    for reading in readings:
        elapsed = max(reading.work_ticks - overhead_ticks, 1) * 1e9 / clock.timer.hertz
        before = max(reading.latency_before - overhead, 1)
        after = max(reading.latency_after - overhead, 1)
        slower = max(max(reading.throughput_before, reading.throughput_after) - overhead, 1)
        same_rate = not calibrated or abs(before / after - 1) <= STEADY
        # An interrupt can only lengthen a probe, so of two that differ the shorter is nearer.
        latency = (before + after) / 2 if same_rate else min(before, after)
        to_cycles = cycles / latency if calibrated else 1.0

        cost = elapsed if clock.basis == "timed" else max(reading.work - overhead, 1) * to_cycles
        costs.append(cost / calls)
        nanoseconds.append(elapsed / calls)
        widths.append(slots / (slower * to_cycles) if clock.sees_contention else 0)
        steady.append(same_rate)
    return Turn(costs, nanoseconds, widths, steady, process, time)


def _typical(values: Sequence[int]) -> float:
    """Returns the mean without the top tenth. A median would be a whole step of a coarse timer."""
    kept = sorted(values)[: len(values) - len(values) // 10]
    return fmean(kept or [0])
