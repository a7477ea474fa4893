"""Counts each metric's work under an emulator. The emulator's own run time plays no part."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap
from typing import Literal

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.cores.model import Model, ModelError, load_core
from cpbench.discover.toolchain import tracer
from cpbench.measure.metrics import Metric
from cpbench.measure.script import Script
from cpbench.model import Machine
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.runner.tally import Tally, tallied

COUNTED_ON_HOST = ("stream", "packet576", "key_setup")

ExactBasis = Literal["simulated", "modelled", "counted"]
Modeller = Callable[[Sequence[tuple[int, int, int]]], int]


@dataclass(frozen=True)
class Count:
    metric: Metric
    basis: ExactBasis
    cost: float  # of doing the work once: instructions if counted, and otherwise cycles
    scope: str | None = None


def count(
    build: Build, metrics: Sequence[Metric], seed: int, warn: Callable[[str], None]
) -> list[Count]:
    target, model = build.job.target, _modeller(build)
    counts: list[Count] = []
    with tallied(build) as tally:
        script = Script(tally.runner, build.job.cipher, seed)
        for metric in metrics:
            script.set_up(metric)
            tally.discard()
            times = script.work(metric)
            if target.machine:
                counts += _of_machine(tally, target.machine, metric, times)
                continue
            costs = _simulated(tally) if target.simavr else _traced(tally, model, warn)
            model = model if "modelled" in costs else None
            counts += (Count(metric, basis, cost / times) for basis, cost in costs.items())
    if target.simavr or target.machine:
        return counts
    counts = [each for each in counts if model or each.basis != "modelled"]
    return counts + _by_kind(build, metrics[:1], seed)[1:]


def count_on_host(build: Build, metrics: Sequence[Metric], seed: int) -> list[Count]:
    """Nothing for a library, which picks other code under QEMU, or if QEMU cannot run it."""
    if not tracer(build.job.target) or build.job.impl.libraries:
        return []
    wanted = [metric for metric in metrics if metric.name in COUNTED_ON_HOST]
    try:
        return _by_kind(build, wanted, seed)
    except (RunnerError, RefusalError):
        return []


def _by_kind(build: Build, metrics: Sequence[Metric], seed: int) -> list[Count]:
    """Each metric's instructions; and after them the long stream's loads, stores and others."""
    totals, kinds = [], []
    with tallied(build, addresses=True) as tally:
        script = Script(tally.runner, build.job.cipher, seed)
        for metric in metrics:
            script.set_up(metric)
            tally.discard()
            times = script.work(metric)
            mix = dict(zip(("loads", "stores", "other"), tally.instruction_mix(), strict=True))
            totals.append(Count(metric, "counted", sum(mix.values()) / times))
            if metric.name == "stream":
                for kind, n in mix.items():
                    kinds.append(Count(replace(metric, name=f"stream_{kind}"), "counted", n))
    return totals + kinds


def _modeller(build: Build) -> Modeller | None:
    qemu = build.job.target.qemu
    if not qemu or not qemu.model:
        return None
    runner = program(build.runner)
    model, thumb = Model(load_core(qemu.model), runner.read), runner.symbols["call_watched"] & 1

    @cache
    def extent(address: int, size: int, instructions: int) -> tuple[int, int]:
        """At the end of a page QEMU looks ahead in Thumb code, and counts what it saw twice."""
        if thumb:
            size = 0
            for _ in range(instructions):
                size += 4 if runner.read(address + size + 1, 1) >= b"\xe8" else 2
        return address, size

    return lambda trace: model.cycles(list(starmap(extent, trace)))


def _simulated(tally: Tally) -> dict[ExactBasis, int]:
    return {"simulated": sum(call.cycles for call in tally.avr_calls())}


def _of_machine(tally: Tally, machine: Machine, metric: Metric, times: int) -> list[Count]:
    cycles, kernel_cycles, instructions, _ = map(sum, zip(*tally.machine_calls(), strict=True))
    if not metric.blocks:
        return [
            Count(metric, machine.basis, cycles / times),
            Count(metric, "counted", instructions / times),
        ]
    if not kernel_cycles:  # the program marks no kernel, so nothing is left out
        return [Count(metric, machine.basis, cycles / times)]
    return [Count(metric, machine.basis, kernel_cycles / times, machine.kernel_scope)]


def _traced(
    tally: Tally, model: Modeller | None, warn: Callable[[str], None]
) -> dict[ExactBasis, int]:
    traces = Counter(map(tuple, tally.traces()))  # many calls take the same path
    costs: dict[ExactBasis, int] = {}
    try:
        if model:
            costs["modelled"] = sum(model(trace) * n for trace, n in traces.items())
    except ModelError as error:
        warn(f"no modelled cycles: {error}")
    costs["counted"] = sum(sum(block[2] for block in t) * n for t, n in traces.items())
    return costs
