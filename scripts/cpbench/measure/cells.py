"""The measurements so far, and how urgently each wants more."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from cpbench.build.plan import Build
from cpbench.grouping import groups
from cpbench.measure.estimate import MIN_TURNS, SampleFilter, estimate
from cpbench.measure.metrics import Metric
from cpbench.measure.period import Span
from cpbench.measure.samples import Clock, Turn
from cpbench.result.query import fastest
from cpbench.runner.protocol import Window, Workload

# What a stream costs depends by a percent or two on where its counter starts, so a window has
# several keys and IVs.
WINDOW_SAMPLES, SAMPLES_A_KEY = 32, 4
WINDOW_SECONDS = 0.001  # slow calls get fewer samples, and one key
MAX_GROWTH = 32  # of a sample at once, since a very short one says little of a call

L1_BYTES = 32768  # input and output together; past it, quiet runs differed by up to 1.2%

# Calls of a million cycles read up to 1.3% high on a busy host, though both probes passed.
LONGEST_SAMPLE_CYCLES = 750_000

# A figure that has not settled after so many turns that count, or so many in all, never will.
MAX_COUNTED, MAX_TURNS = 8 * MIN_TURNS, 50 * MIN_TURNS

FAIR_TURNS = 3  # give a fair value, though no quiet one
COUNTED_A_SECOND = 4  # at most, since a figure needs turns from several seconds
COUNTED_A_RANK, TURNS_A_RANK = 3 * MIN_TURNS, 12 * MIN_TURNS
BEATEN_RANKS = 2


@dataclass(eq=False)
class Cell:
    """One metric of one build."""

    metric: Metric
    span: Span | None = None  # if it has periodic work
    window: Window = field(default=Window(1, 1, 3, 3))  # this one only shows how slow a call is
    fitted_calls: int = 0
    turns: list[Turn] = field(default_factory=list)
    counted: list[Turn] = field(default_factory=list)
    value: float | None = None  # good enough to rank compiler lines by
    blind_spot: str | None = None
    done: bool = False

    @property
    def rank(self) -> int:
        """It falls behind with its turns, so that one which is hard to settle starves nobody."""
        return (
            self.metric.rank + len(self.counted) // COUNTED_A_RANK + len(self.turns) // TURNS_A_RANK
        )

    def rests(self, now: float) -> bool:
        recent = self.counted[-COUNTED_A_SECOND:]
        return len(recent) == COUNTED_A_SECOND and recent[0].time >= int(now)

    def sample_filter(self, quiet_width: float | None) -> SampleFilter:
        return SampleFilter(quiet_width, self.window.samples, self.span is not None)

    def fit(self, turn: Turn, clock: Clock) -> bool:
        """Starts afresh with a new window if the turn's samples were too short. Returns whether so.

        Filling and draining the pipeline costs a sample some 100 cycles. So samples must be as
        long in every run, even in one whose first turns were slowed by a shared core.
        """
        call_seconds = median(turn.nanoseconds) * 1e-9
        calls = max(round(clock.sample_seconds / call_seconds), 1)
        if calls > MAX_GROWTH * self.window.calls:
            self.window = Window(1, MAX_GROWTH * self.window.calls, 3, 3)
            return True
        if calls <= 1.3 * self.fitted_calls:
            return False
        if span := self.span:
            whole = span.calls * -(-WINDOW_SAMPLES * calls // span.calls)
            even = min(range(calls, 2 * calls), key=lambda each: whole % each)
            self.window = Window(span.start, even, whole // even, whole // even)
        else:
            samples = min(max(int(WINDOW_SECONDS / call_seconds), 3), WINDOW_SAMPLES)
            a_key = SAMPLES_A_KEY if call_seconds < 2 * clock.sample_seconds else samples
            lead_in = max(self.metric.lead_in, calls)
            self.window = Window(lead_in, calls, samples, a_key)
        self.fitted_calls, self.turns, self.counted = calls, [], []
        return True

    def add(self, turn: Turn, quiet_width: float | None, shareable: bool) -> bool:
        """Returns whether the turn counts."""
        self.turns.append(turn)
        if counts := self.sample_filter(quiet_width).counts(turn):
            self.counted.append(turn)
        worthwhile = counts and (len(self.counted) == FAIR_TURNS or len(self.counted) >= MIN_TURNS)
        if worthwhile or len(self.turns) % (2 * MIN_TURNS) == 1:
            self._review(quiet_width, shareable)
        return counts

    def judge_again(self, quiet_width: float | None, shareable: bool) -> None:
        if self.turns:
            self.counted = list(filter(self.sample_filter(quiet_width).counts, self.turns))
            self._review(quiet_width, shareable)

    def _review(self, quiet_width: float | None, shareable: bool) -> None:
        cost = estimate(self.counted or self.turns[:1], self.sample_filter(quiet_width))
        self.value = cost.value if len(self.counted) >= FAIR_TURNS else None
        self.blind_spot = self._blind_spot(cost.longest) if shareable else None
        if self.blind_spot:  # it cannot become quiet, so a fair value will do
            enough = MIN_TURNS if self.span else FAIR_TURNS  # there, no sample is dropped as slow
            self.done = len(self.counted) >= enough or len(self.turns) > 2 * MIN_TURNS
        else:
            hopeless = len(self.counted) >= MAX_COUNTED or len(self.turns) > MAX_TURNS
            self.done = hopeless or not cost.doubt

    def _blind_spot(self, longest_call: float) -> str | None:
        """What the probes miss for this work, if others can share the core and its caches."""
        if self.metric.workload == Workload.AGILITY or 2 * (self.metric.length or 0) > L1_BYTES:
            return "depends on caches that others share"
        if longest_call * self.window.calls > LONGEST_SAMPLE_CYCLES:
            return "one call is so long that the core may be shared between the probes"
        return None


@dataclass(eq=False)
class Subject:
    """A verified build and its measurements, which are good to read at any moment."""

    build: Build
    cells: list[Cell]  # the long stream first
    state_bytes: int
    sustained: list[float] = field(default_factory=list)  # nanoseconds a call, in long runs
    failure: str | None = None


def most_urgent(subjects: Sequence[Subject], now: float) -> list[tuple[Subject, Cell]]:
    """The cells of the lowest rank, since a busy host has too few quiet moments for all."""
    alive = [subject for subject in subjects if not subject.failure]
    beaten = _beaten(alive)
    ranks = {
        (subject, cell): cell.rank
        + (BEATEN_RANKS if subject in beaten and cell is not subject.cells[0] else 0)
        for subject in alive
        for cell in subject.cells
        if not cell.done and not cell.rests(now)
    }
    lowest = min(ranks.values(), default=0)
    return [pair for pair, rank in ranks.items() if rank == lowest]


def _beaten(subjects: Sequence[Subject]) -> set[Subject]:
    """The compiler lines that tables will not show."""
    beaten = set()
    for rivals in groups(subjects, lambda subject: subject.build.job):
        streams = [value for rival in rivals if (value := rival.cells[0].value)]
        if len(streams) == len(rivals):
            beaten |= set(rivals) - {rivals[fastest(streams)]}
    return beaten
