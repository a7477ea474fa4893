"""Counts each metric's work under an emulator. The emulator's own run time plays no part."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.cores.model import Model, ModelError, load_core
from cpbench.discover.toolchain import counting_qemu
from cpbench.measure.metrics import Metric
from cpbench.measure.script import Script
from cpbench.model import Machine, Qemu
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.runner.qemu_log import Block, logged
from cpbench.runner.tally import Tally, tallied

COUNTED_ON_HOST = ("stream", "packet576", "key_setup")

ExactBasis = Literal["simulated", "modelled", "counted"]
Modeller = Callable[[Sequence[Block]], int]


@dataclass(frozen=True)
class Count:
    metric: Metric
    basis: ExactBasis
    cost: float  # of doing the work once: instructions if counted, and otherwise cycles
    scope: str | None = None


def count(
    build: Build, metrics: Sequence[Metric], seed: int, warn: Callable[[str], None]
) -> list[Count]:
    target = build.job.target
    if target.qemu:
        return _under_qemu(build, target.qemu, metrics, seed, warn)
    counts: list[Count] = []
    with tallied(build) as tally:
        script = Script(tally.runner, build.job.cipher, seed)
        for metric in metrics:
            script.set_up(metric)
            tally.discard()
            times = script.work(metric)
            if target.machine:
                counts += _of_machine(tally, target.machine, metric, times)
            else:
                cycles = sum(call.cycles for call in tally.avr_calls())
                counts.append(Count(metric, "simulated", cycles / times))
    return counts


def count_on_host(build: Build, metrics: Sequence[Metric], seed: int) -> list[Count]:
    """Nothing for a library, which picks other code under QEMU, or if QEMU cannot run it."""
    if not (qemu := counting_qemu(build.job.target)) or build.job.impl.libraries:
        return []
    wanted = [metric for metric in metrics if metric.name in COUNTED_ON_HOST]
    try:
        return _under_qemu(build, qemu, wanted, seed, warn=lambda _: None)
    except (RunnerError, RefusalError):
        return []


def _under_qemu(
    build: Build, qemu: Qemu, metrics: Sequence[Metric], seed: int, warn: Callable[[str], None]
) -> list[Count]:
    """Each metric's cycles and instructions; and after them the long stream's, by kind."""
    counts, kinds, model = [], list[Count](), _modeller(build, qemu)
    with logged(build, qemu) as log:
        script = Script(log.runner, build.job.cipher, seed)
        for metric in metrics:
            script.set_up(metric)
            log.discard()
            times = script.work(metric)
            calls = Counter(log.calls())  # many take the same path
            try:
                if model:
                    cycles = sum(model(call) * n for call, n in calls.items())
                    counts.append(Count(metric, "modelled", cycles / times))
            except ModelError as error:
                warn(f"no modelled cycles: {error}")
                model = None
            mix = _mix(calls)
            counts.append(Count(metric, "counted", mix.total() / times))
            for kind, n in mix.items() if metric.name == "stream" else ():
                kinds.append(Count(replace(metric, name=f"stream_{kind}"), "counted", n))
    return [each for each in counts if model or each.basis != "modelled"] + kinds


def _mix(calls: Counter[tuple[Block, ...]]) -> Counter[str]:
    mix = Counter(loads=0, stores=0, other=0)
    for call, times in calls.items():
        for block, n in Counter(call).items():
            mix["loads"] += block.loads * n * times
            mix["stores"] += block.stores * n * times
            mix["other"] += (block.instructions - block.loads - block.stores) * n * times
    return mix


def _modeller(build: Build, qemu: Qemu) -> Modeller | None:
    if not qemu.model:
        return None
    runner = program(build.runner)
    model, thumb = Model(load_core(qemu.model), runner.read), runner.symbols["call_watched"] & 1

    @cache
    def extent(block: Block) -> tuple[int, int]:
        """A Thumb instruction is short unless it starts with 11101, 11110 or 11111."""
        size = 0
        for _ in range(block.instructions):
            size += 2 if thumb and runner.read(block.address + size + 1, 1) < b"\xe8" else 4
        return block.address, size

    return lambda call: model.cycles(list(map(extent, call)))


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
