"""Starts a build's runner, under its target's emulator if that has one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.discover.toolchain import chosen_device
from cpbench.runner.process import Process
from cpbench.runner.protocol import Runner

_TRACER_SYMBOLS = ("call_enter", "call_leave", "tracer_mailbox", "tracer_ring")


@contextmanager
def launch(
    build: Build, command: Sequence[str] = (), descriptor: int | None = None
) -> Iterator[Runner]:
    """A fresh runner with its state open. It is killed at the end, whatever has happened.

    A `command` starts it under a slow tool, which may write to `descriptor`. With no command, the
    simulator or the runner itself writes its tally there.
    """
    job = build.job
    tally = {"CPBENCH_TALLY": str(descriptor)} if descriptor and not command else {}
    process = Process(
        command or _usual_command(build, descriptor),
        build.runner.parent,
        _for_drivers(build) | job.impl.environment | tally,
        job.target.timeout_seconds * (6 if command else 1),
        [descriptor] if descriptor else [],
    )
    try:
        yield Runner(process, job)
    finally:
        process.close()


def _for_drivers(build: Build) -> dict[str, str]:
    """With their home beside the runner, the kernels that they cache are part of the build."""
    if not (device := build.job.target.device):
        return {}
    names = (name for name in os.environ if any(fnmatchcase(name, p) for p in device.inherits))
    ours = {"HOME": str(build.runner.parent), "CPBENCH_DEVICE": chosen_device()}
    return {name: os.environ[name] for name in names} | ours


def tracer_command(build: Build, tally: int = -1) -> list[str]:
    """Starts a QEMU target's runner under framework/sim/tracer.c instead."""
    assert build.job.target.qemu
    symbols = program(build.runner).symbols
    places = (symbols[name] & ~1 for name in _TRACER_SYMBOLS)  # the low bit only says Thumb
    settings = tally, int(build.job.target.qemu.aligned_only), *places
    return [str(build.simulator), str(build.runner), *map(str, settings)]


def _usual_command(build: Build, tally: int | None) -> list[str]:
    target, runner = build.job.target, str(build.runner)
    if target.simavr:
        symbols = program(build.runner).symbols
        numbers = (symbols["call_watched"], symbols["heap_end"], tally or -1)
        return [str(build.simulator), target.simavr.part, runner, *map(str, numbers)]
    return [target.qemu.program, "-cpu", target.qemu.cpu, runner] if target.qemu else [runner]
