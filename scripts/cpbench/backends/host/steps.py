"""Makes a trace of branches and addresses from the steps of framework/platform/stepper_x86.c."""

import re
from array import array
from functools import cache
from operator import itemgetter

import capstone  # type: ignore[import-untyped]

from cpbench.runner.process import RunnerError

_WORDS, _ADDRESS, _CODE = 19, 16, 17  # of a step: 16 registers, its address, and its bytes
_NAMES = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *map(str, range(8, 16)))
_STACK_POINTER = _NAMES.index("sp")


class StepReader:
    """Each instruction becomes a block, and each register that makes up an address an access."""

    def __init__(self, architecture: str) -> None:
        mode = capstone.CS_MODE_64 if architecture == "x86_64" else capstone.CS_MODE_32
        self._decoder = capstone.Cs(capstone.CS_ARCH_X86, mode)
        self._decoder.detail = True
        self._registers = cache(self._decode)
        self._path, self._pick = b"", itemgetter(0, 0)

    def trace(self, steps: bytes) -> bytes:
        """Returns records like the tracer's. Runs that take the same path share their decoding."""
        words = array("Q", steps)
        if (path := words[_ADDRESS::_WORDS].tobytes()) != self._path:
            places, as_block, as_access = list[int](), -2, -1
            for step in range(0, len(words), _WORDS):
                places += step + _ADDRESS, as_block
                for register in self._registers(words[step + _CODE : step + _WORDS].tobytes()):
                    places += step + register, as_access
            self._path, self._pick = path, itemgetter(*places)
        words.extend((1, 0))  # the bytes of a block, and of an access
        return array("Q", self._pick(words)).tobytes()

    def _decode(self, code: bytes) -> list[int]:
        """Returns the numbers of the registers that decide which memory the instruction touches."""
        instruction = next(self._decoder.disasm(code, 0, 1), None)
        if instruction is None or re.search("gather|scatter|xlat", instruction.mnemonic):
            raise RunnerError(f"has an instruction whose addresses are unknown ({code[:6].hex()})")
        found = [_STACK_POINTER]
        for operand in () if instruction.mnemonic in ("lea", "nop") else instruction.operands:
            if operand.type == capstone.CS_OP_MEM:
                registers = filter(None, (operand.mem.base, operand.mem.index))
                names = map(instruction.reg_name, registers)
                found += (_number(name) for name in names if name[1:] not in ("ip", "iz"))
        return found


def _number(register: str) -> int:
    name = register[1:].removesuffix("d")
    if name not in _NAMES:
        raise RunnerError(f"takes addresses from {register}")
    return _NAMES.index(name)
