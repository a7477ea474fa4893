"""Reads which instructions a call ran from QEMU's own log, which needs no plug-in.

`-d op` lists a block's instructions, as QEMU's own operations, just before the block first runs.
`-d exec,nochain` names each block that runs. Both read alike for every architecture.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.runner.launch import launch
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import Runner

# The first number is where the translation lies in QEMU's memory, and the other its guest address.
_RAN = re.compile(rb"Trace \d+: (\w+) ")
_FIRST_RUN = re.compile(rb"Trace \d+: (\w+) \[\w+/(\w+)")
_ACCESS = re.compile(rb" qemu_(ld|st)")


class Block(NamedTuple):
    """An instruction that both loads and stores counts as what it does first."""

    address: int
    instructions: int
    loads: int
    stores: int


class Log:
    """Each method takes the calls that have been made since either was last used."""

    def __init__(self, runner: Runner, build: Build, file: IO[bytes]) -> None:
        self.runner = runner
        self._file = file
        self._translated: dict[bytes, tuple[int, bytes]] = {}
        symbols = program(build.runner).symbols
        self._enter, self._leave = symbols["call_enter"], symbols["call_leave"]

    def discard(self) -> None:
        self._read()

    def calls(self) -> list[tuple[Block, ...]]:
        """Returns the blocks that each call ran, in order."""
        ran = _RAN.findall(self._read())
        blocks = {name: _block(*self._translated[name]) for name in set(ran)}
        found, start = [], None
        for place, name in enumerate(ran):
            address = blocks[name].address
            if address == self._enter:
                start = place
            elif address == self._leave and start is not None:
                found.append(tuple(map(blocks.__getitem__, ran[start:place])))
        if not found:  # which would pass for no cost
            raise RunnerError("left no trace in the emulator")
        return found

    def _read(self) -> bytes:
        self.runner.collect()
        text = self._file.read()
        # The runner may still be on its way to the next request, and QEMU within a block's entry.
        last_run = text.rfind(b"Trace ", 0, max(text.rfind(b"\n"), 0))
        end = text.index(b"\n", last_run) + 1 if last_run >= 0 else 0
        self._file.seek(end - len(text), os.SEEK_CUR)
        for entry in text[:end].split(b"OP:\n")[1:]:
            if run := _FIRST_RUN.search(entry):
                self._translated[run[1]] = int(run[2], 16), entry[: run.start()]
        return text[:end]


def _block(address: int, operations: bytes) -> Block:
    instructions = operations.split(b" ---- ")[1:]
    firsts = [access[1] for access in map(_ACCESS.search, instructions) if access]
    return Block(address, len(instructions), firsts.count(b"ld"), firsts.count(b"st"))


@contextmanager
def logged(build: Build, command: Sequence[str]) -> Iterator[Log]:
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        logging = [command[0], "-d", "op,exec,nochain", "-D", file.name, *command[1:]]
        with launch(build, logging) as runner:
            yield Log(runner, build, file)
