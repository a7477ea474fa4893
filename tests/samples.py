"""Stand-ins for a CPU, its runners and a result, for tests that must not depend on live timing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from cpbench.cpus import Cpu
from cpbench.measure.samples import Turn
from cpbench.result.schema import ConstantTime
from cpbench.result.store import load
from cpbench.runner.protocol import OPEN, Reading, Timer, Workload

EXAMPLE_FILE = Path(__file__).parent / "promises" / "format-1.json"
EXAMPLE = load(EXAMPLE_FILE)
RICH_FILE = EXAMPLE_FILE.with_name("format-1-targets.json")
RICH = load(RICH_FILE)

TSC = Timer("rdtsc", 2_000_000_000, 1, True, 300, 120)
ICE_LAKE = Cpu(0, "Xeon", "GenuineIntel 6 106", "6", "0x1", frozenset(), None, 0, None, {0}, True)
UNKNOWN_CORE = replace(ICE_LAKE, signature="NewVendor 1 1")


def turn(cost, width=5.0, samples=32):
    """`cost` and `width` are each a number, or a list with one for each sample."""
    costs = cost if isinstance(cost, list) else [cost] * samples
    widths = width if isinstance(width, list) else [width] * len(costs)
    return Turn(costs, [c / 3 for c in costs], widths, [True] * len(costs))


def spread(turns, processes=5, a_second=4):
    """The turns, as taken by processes in rotation."""
    return [replace(t, process=i % processes, time=i / a_second) for i, t in enumerate(turns)]


@dataclass
class FakeRunner:
    """A core of known speed and width behind the runner's protocol. Only its work takes time."""

    timer: Timer = TSC
    hertz: float = 3e9
    width: float = 5.0
    shared_cpus: set[int] = field(default_factory=set)  # half as wide
    loops: tuple[int, int] = (1, 1)
    counting: bool = False
    counter_errno: int = 2
    counter_gain: float = 1.0
    probe_slowness: float = 1.0  # the latency probe's true cost over the assumed one
    extra_cycles: Callable[[int, int], float] = lambda before, after: 0  # by bytes since the key
    disturbance: Callable[[], float] = lambda: 1  # a factor on each sample
    now: float = 0.0
    cpu: int = 0

    @property
    def process(self):
        return self

    def pin(self, cpu):
        self.cpu = cpu

    def monotonic(self):
        return self.now

    def describe_timer(self):
        return self.timer

    def set_clock(self, counter, pmu, latency_loops, throughput_loops):
        self.counting = counter and not self.counter_errno
        self.loops = latency_loops, throughput_loops
        return self.counter_errno if counter else 0

    def take_turn(self, workload, length, seed, window, gate=OPEN):
        latency, throughput = self._probes()
        if gate.limit and throughput / latency > gate.limit / 65536:
            self._span(gate.patience * (latency + throughput))
            return []
        readings = []
        for sample in range(window.samples):
            first = window.lead_in + sample % window.samples_a_key * window.calls
            cycles = (8 * length or 200) * window.calls
            if workload in (Workload.STREAM, Workload.PACKET):
                cycles += self.extra_cycles(first * length, (first + window.calls) * length)
            readings.append(self._sample(cycles * self.disturbance()))
        return readings

    def write(self, *arguments):
        pass

    set_workload = set_direction = write

    def open_state_pool(self, states):
        return 28 * states

    def _probes(self):
        width = self.width / 2 if self.cpu in self.shared_cpus else self.width
        latency = self.loops[0] * self.timer.probe_cycles * self.probe_slowness
        return latency, self.loops[1] * self.timer.probe_slots / width

    def _sample(self, cycles):
        latency, throughput = self._probes()
        spans = [self._span(c) for c in (latency, throughput, cycles, throughput, latency, 0)]
        return Reading(*(count for count, _ in spans), spans[2][1], spans[5][1])

    def _span(self, cycles):
        def ticks():
            return int(self.now * self.timer.hertz) // self.timer.step * self.timer.step

        cycles += 90  # for reading the clock
        start = ticks()
        self.now += cycles / self.hertz
        elapsed = ticks() - start
        return round(cycles * self.counter_gain) if self.counting else elapsed, elapsed


def example(*entries, **changes):
    return structs.replace(EXAMPLE, entries=entries or EXAMPLE.entries, **changes)


def untimed(status, reason, impl="broken"):
    return structs.replace(EXAMPLE.entries[0], impl=impl, status=status, reason=reason, lines=())


def with_lines(entry, **changes):
    lines = tuple(structs.replace(line, **changes) for line in entry.lines)
    return structs.replace(entry, lines=lines)


def with_figures(entry, change):
    """`change` takes a figure, and gives the fields to replace in it."""

    def changed(line):
        figures = tuple(structs.replace(f, **change(f)) for f in line.figures)
        return structs.replace(line, figures=figures)

    return structs.replace(entry, lines=tuple(map(changed, entry.lines)))


def labelled(text):
    """The example, with `text` wherever somebody else's words can appear."""
    entry = EXAMPLE.entries[0]
    line = entry.lines[0]
    figures = tuple(structs.replace(f, doubt=text, scope=text) for f in line.figures)
    leak = ConstantTime("leaks", text)
    lines = (structs.replace(line, compiler=text, figures=figures, constant_time=leak),)
    return example(
        structs.replace(entry, impl=text, cipher=text, variant=text, origin=text, lines=lines),
        untimed("failed", text),
        machine=structs.replace(EXAMPLE.machine, label=text, cpu=text, kernel=text),
        compilers={text: text},
        libraries={text: text},
    )
