"""Picks the clock, checks it on a chain of known cost, and watches how often the core is shared."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import ceil
from pathlib import Path

from cpbench import paths
from cpbench.build.plan import Build, plan_stand_in
from cpbench.catalog.target import Target
from cpbench.cpus import Cpu
from cpbench.measure.estimate import Estimate, SampleFilter, estimate
from cpbench.measure.metrics import prepare
from cpbench.measure.quiet import WITNESSES, QuietWidth
from cpbench.measure.samples import Clock, ClockBasis, Turn, convert
from cpbench.runner.launch import launch
from cpbench.runner.protocol import Runner, Timer, Window, Workload

CHAIN_CYCLES_PER_BYTE = 8  # see framework/clock/known_chain.c
CHAIN_BYTES = 4096

SAMPLE_SECONDS = 10e-6
LATENCY_LOOPS, THROUGHPUT_LOOPS = 30, 200  # 9000 cycles, and 24,000 instructions
SURVEY_SAMPLES = 32
WIDTH_STEP = 0.003  # a smaller change of the quiet width is not worth judging all samples again

# Each lasts this many steps of the timer at least, so that rounding stays within its tolerance.
LATENCY_STEPS, THROUGHPUT_STEPS, SAMPLE_STEPS = 250, 100, 1000

# A clock that is this far off on the known chain does not measure cycles. A latency other than
# the one assumed gives 25% or more; on a quiet core, much less is reason for doubt.
UNUSABLE_ERROR, DOUBTFUL_ERROR = 0.15, 0.01


def plan_chain(target: Target, work: Path) -> Build:
    return plan_stand_in(target, "known-chain", paths.FRAMEWORK / "clock" / "known_chain.c", work)


def fitted_clock(basis: ClockBasis, timer: Timer) -> Clock:
    """With probes and samples long enough for the timer, even on a core of 4 GHz and width 12."""
    step_cycles = timer.step / timer.hertz * 4e9 if basis == "calibrated" else 0
    latency_loops = ceil(LATENCY_STEPS * step_cycles / timer.probe_cycles)
    throughput_loops = ceil(THROUGHPUT_STEPS * step_cycles * 12 / timer.probe_slots)
    return Clock(
        basis,
        timer,
        max(latency_loops, LATENCY_LOOPS),
        max(throughput_loops, THROUGHPUT_LOOPS),
        max(SAMPLE_SECONDS, SAMPLE_STEPS * timer.step / timer.hertz),
    )


class ContentionMonitor:
    """Holds a runner of the known chain, and the CPU on which the next turn is taken."""

    def __init__(self, runner: Runner, cpus: Sequence[Cpu], quiet: QuietWidth) -> None:
        self._runner = runner
        self._cpus = deque(cpus)  # the one in use first
        self._following = False
        self._chain: deque[Turn] = deque(maxlen=200)
        self.quiet = quiet
        self.quiet_width: float | None = None  # by which samples are judged, if there are probes
        self.cpus_used: set[int] = set()
        self.surveys = self.quiet_surveys = 0
        self.passed_over: list[str] = []  # why each better clock is not used
        self.clock = self._choose_clock(runner.describe_timer())
        for _ in range(2 * WITNESSES):
            self.survey()

    @property
    def cpu(self) -> Cpu:
        return self._cpus[0]

    @property
    def shareable(self) -> bool:
        """Whether others may use the core or its caches."""
        return self.cpu.virtual or not self.quiet.alone

    @contextmanager
    def following(self) -> Iterator[None]:
        """Keeps this process on the runners' CPU, which then never idles between two turns.

        A virtual CPU that goes idle gives its core away: on Zen 3 that halved the quiet turns.
        """
        allowed, self._following = os.sched_getaffinity(0), True
        try:
            yield
        finally:
            self._following = False
            os.sched_setaffinity(0, allowed)

    def pin(self, runner: Runner) -> None:
        self.cpus_used.add(self.cpu.number)
        runner.process.pin(self.cpu.number)
        if self._following:
            os.sched_setaffinity(0, {self.cpu.number})

    def set_clock(self, runner: Runner, clock: Clock) -> int:
        """Returns 0, or the errno that says why the cycle counter does not run on this CPU."""
        self.pin(runner)
        loops = clock.latency_loops, clock.throughput_loops
        return runner.set_clock(clock.basis == "counter", self.cpu.pmu, *loops)

    def move(self) -> None:
        """The next CPU may have a core to itself."""
        self._cpus.rotate(-1)

    def survey(self) -> None:
        turn = self._time_chain(self.clock)
        self.quiet.observe(turn)
        width, last = self.quiet.width, self.quiet_width or -1
        if self.clock.sees_contention and abs(width - last) > WIDTH_STEP * width:
            self.quiet_width = width
        quiet = self._sample_filter.counts(turn)
        self.surveys += 1
        self.quiet_surveys += quiet
        if turn.costs and (quiet or not self._chain):
            self._chain.append(turn)
        if not quiet:
            self.move()

    def chain_error(self) -> Estimate | None:
        """The measured cost of the known chain over its true cost, less 1."""
        if not self.clock.sees_contention:
            return None
        cost = estimate(self._chain, self._sample_filter)
        true_cost = CHAIN_BYTES * CHAIN_CYCLES_PER_BYTE
        value, low, high = (x / true_cost - 1 for x in (cost.value, cost.low, cost.high))
        return replace(cost, value=value, low=low, high=high)

    def doubt(self) -> str | None:
        """Why no figure of this run can be called quiet."""
        error = self.chain_error()
        if error is None:
            return "no probe can tell whether the core was shared"
        if self.quiet.source is None:
            return "the quiet width of this kind of core is not known yet; run again"
        if error.samples and abs(error.value) > DOUBTFUL_ERROR:
            return f"the clock was {error.value:+.1%} off on a chain of known cost"
        return None

    @property
    def _sample_filter(self) -> SampleFilter:
        return SampleFilter(self.quiet_width, SURVEY_SAMPLES)

    def _time_chain(self, clock: Clock) -> Turn:
        window = Window(1, round(clock.sample_seconds / SAMPLE_SECONDS), *[SURVEY_SAMPLES] * 2)
        self.pin(self._runner)
        readings = self._runner.take_turn(Workload.STREAM, CHAIN_BYTES, 0, window)
        return convert(readings, clock, window.calls)

    def _choose_clock(self, timer: Timer) -> Clock:
        bases: tuple[ClockBasis, ...] = ("counter", "calibrated")
        for basis in bases:
            clock = fitted_clock(basis, timer)
            if not (objection := self._objection(clock)):
                return clock
            self.passed_over.append(f"{basis}: {objection}")
        clock = fitted_clock("timed", timer)
        self.set_clock(self._runner, clock)
        return clock

    def _objection(self, clock: Clock) -> str | None:
        if errno := self.set_clock(self._runner, clock):
            return f"perf_event_open gives no core cycles here ({os.strerror(errno)})"
        if not clock.timer.has_probes:
            return "this architecture has no probes" if clock.basis == "calibrated" else None
        # A neighbour can slow the chain for a while, so one good turn among many will do.
        error = 0.0
        for _ in range(100):
            costs = sorted(self._time_chain(clock).costs) or [0]
            error = costs[len(costs) // 4] / (CHAIN_BYTES * CHAIN_CYCLES_PER_BYTE) - 1
            if abs(error) <= UNUSABLE_ERROR:
                return None
        return f"{error:+.0%} off on a chain of known cost"


@contextmanager
def monitoring(chain: Build, cpus: Sequence[Cpu], work: Path) -> Iterator[ContentionMonitor]:
    quiet = QuietWidth(cpus, work / "quiet-widths.json")
    with launch(chain) as runner:
        prepare(runner, chain.job.cipher, 0)
        try:
            yield ContentionMonitor(runner, cpus, quiet)
        finally:
            quiet.remember()
