"""What a simulator, the tracer or the stepper records of each call. See framework/sim/."""

import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from cpbench.build.plan import Build
from cpbench.model import Target
from cpbench.runner.launch import launch, tracer_command
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import Runner
from cpbench.runner.steps import StepReader

_AVR_CALL = struct.Struct("=QQ")
_MACHINE_CALL = struct.Struct("=4Q")
_BLOCK = struct.Struct("=QQ")  # an address, and the bytes of a block; 0 for a load or a store


class AvrCall(NamedTuple):
    cycles: int
    stack_bytes: int


class MachineCall(NamedTuple):
    cycles: int
    kernel_cycles: int
    instructions: int
    trace: int


class Tally:
    """Each method takes the calls that have been made since any of them was last used."""

    def __init__(self, runner: Runner, file: IO[bytes], steps: StepReader | None) -> None:
        self.runner = runner
        self._steps = steps
        self._file = file

    def take(self) -> bytes:
        self.runner.collect()
        self._file.seek(0)
        records = self._file.read()
        self.discard()
        if not records:  # which would pass for no cost, and for the same cost with every key
            raise RunnerError("left no trace in the emulator")
        return self._steps.trace(records) if self._steps else records

    def discard(self) -> None:
        self.runner.collect()
        self._file.seek(0)  # the emulator shares this position
        self._file.truncate()

    def avr_calls(self) -> list[AvrCall]:
        return [AvrCall(*fields) for fields in _AVR_CALL.iter_unpack(self.take())]

    def machine_calls(self) -> list[MachineCall]:
        return [MachineCall(*fields) for fields in _MACHINE_CALL.iter_unpack(self.take())]


@contextmanager
def tallied(build: Build) -> Iterator[Tally]:
    target = build.job.target
    with tempfile.TemporaryFile(buffering=0) as file:
        command = tracer_command(build, file.fileno()) if target.qemu else ()
        with launch(build, command, file.fileno()) as runner:
            yield Tally(runner, file, None if target.emulated else StepReader(target.architecture))


def first_different_call(one: bytes, other: bytes, target: Target) -> int:
    """Of two tallies that have a record for each call."""
    form = _AVR_CALL if target.simavr else _MACHINE_CALL
    pairs = zip(form.iter_unpack(one), form.iter_unpack(other), strict=False)
    return next((call for call, (a, b) in enumerate(pairs) if a != b), 0)


def first_different_block(one: bytes, other: bytes) -> tuple[int, bool]:
    """Of two traces: after which block, and whether only in a data address."""
    block = 0
    for a, b in zip(_BLOCK.iter_unpack(one), _BLOCK.iter_unpack(other), strict=False):
        if a != b:
            return block, not a[1] and not b[1]
        block = a[0] if a[1] else block
    return block, False
