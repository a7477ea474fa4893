"""Starts a build's runner, under its target's emulator if that has one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.discover.toolchain import chosen_device, tracer
from cpbench.runner.process import Process
from cpbench.runner.protocol import Runner


@contextmanager
def launch(
    build: Build,
    descriptor: int | None = None,
    addresses: bool = False,
    wrapper: Sequence[str] = (),
) -> Iterator[Runner]:
    """A fresh runner with its state open. It is killed at the end, whatever has happened.

    An emulator writes its tally to `descriptor`, with loads and stores if `addresses`; even the
    host's own code then runs under QEMU. A `wrapper` is a slow command to run it under instead,
    and may use the descriptor as it likes.
    """
    job = build.job
    tally = {"CPBENCH_TALLY": str(descriptor)} if job.target.machine and descriptor else {}
    process = Process(
        [*wrapper, str(build.runner)] if wrapper else _command(build, descriptor, addresses),
        build.runner.parent,
        _for_drivers(build) | job.impl.environment | tally,
        job.target.timeout_seconds * (6 if wrapper else 1),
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


def _command(build: Build, tally: int | None, addresses: bool) -> list[str]:
    target, runner = build.job.target, str(build.runner)
    simavr, qemu = target.simavr, tracer(target) if tally else target.qemu
    if simavr:
        symbols = program(build.runner).symbols
        numbers = (symbols["call_watched"], symbols["heap_end"], tally or -1)
        return [str(build.simulator), simavr.part, runner, *map(str, numbers)]
    if not qemu:
        return [runner]
    command = [qemu.program, "-cpu", qemu.cpu]
    if tally or qemu.aligned_only:
        symbols = program(build.runner).symbols
        options = [f"file={build.simulator}".replace(",", ",,"), f"aligned={qemu.aligned_only:d}"]
        options += (f"{end}={symbols[f'call_{end}']}" for end in ("enter", "leave"))
        options += [f"tally={tally or 0}", f"addresses={addresses:d}"]
        command += ["-plugin", ",".join(options)]
    return [*command, runner]
