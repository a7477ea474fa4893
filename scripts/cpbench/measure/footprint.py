"""The memory that an implementation takes."""

from dataclasses import dataclass

from cpbench.build.elf import Sizes, object_sizes
from cpbench.build.plan import Build
from cpbench.measure.metrics import Metric, metrics, prepare
from cpbench.measure.script import Script
from cpbench.runner.launch import launch
from cpbench.runner.protocol import Runner, Workload
from cpbench.runner.tally import tallied

# Two, since the deepest byte written may happen to equal one of them.
PAINTS = (0x5A, 0xC3)


@dataclass(frozen=True)
class Footprint:
    state_bytes: int  # with the heap that each further state takes
    stack_bytes: int | None  # of the deepest call
    decrypts: bool
    sizes: Sizes | None = None  # of its object files


def footprint(build: Build, seed: int) -> Footprint:
    job = build.job
    wanted = [m for m in metrics(job) if m.workload != Workload.AGILITY]
    # Where the objects are only the host's stand-in for the code, their size would mislead.
    sizes = object_sizes(build.objects) if job.target.runs_portable_code else None
    if job.target.simavr:
        with tallied(build) as tally:
            _exercise(tally.runner, build, wanted, seed)
            depth = max(call.stack_bytes for call in tally.avr_calls())
            return Footprint(tally.runner.state_bytes, depth, tally.runner.decrypts, sizes)

    with launch(build) as runner:
        if job.target.machine:  # the host's stack is not the machine's
            return Footprint(runner.state_bytes, None, runner.decrypts)
        _exercise(runner, build, wanted, seed)  # what is allocated or linked once is not counted
        depths = []
        for paint in PAINTS:
            runner.paint_stack(paint)
            _exercise(runner, build, wanted, seed)
            depths.append(runner.paint_stack(paint))
        heap = 0 if job.target.emulated else _heap_a_state(runner, build)
        deepest = max(depths, key=lambda depth: depth or 0)
        return Footprint(runner.state_bytes + heap, deepest, runner.decrypts, sizes)


def _exercise(runner: Runner, build: Build, wanted: list[Metric], seed: int) -> None:
    script = Script(runner, build.job.cipher, seed)
    for metric in wanted:
        if runner.decrypts or not metric.decrypting:
            script.set_up(metric)
            script.work(metric)


def _heap_a_state(runner: Runner, build: Build) -> int:
    states = 128
    runner.set_direction(False)
    prepare(runner, build.job.cipher, 0)
    return runner.open_crowd(states) // states
