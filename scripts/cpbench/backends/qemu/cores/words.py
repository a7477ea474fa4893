"""What the decoders of 32-bit big-endian instruction words share.

They read the words' fields themselves: capstone gives no register use for these sets.
"""

import struct
from collections.abc import Callable
from dataclasses import dataclass

import capstone  # type: ignore[import-untyped]

from cpbench.backends.qemu.cores.instruction import Instruction, ModelError


@dataclass(frozen=True)
class Words:
    name: str
    architecture: int  # capstone's, which only puts an instruction into words
    mode: int
    describe: Callable[[int, Instruction], Instruction | None]  # fills in a blank, if it can

    def __call__(self, data: bytes, address: int) -> list[Instruction]:
        disassembler = capstone.Cs(self.architecture, self.mode | capstone.CS_MODE_BIG_ENDIAN)
        block = []
        for place, (word,) in enumerate(struct.iter_unpack(">I", data)):
            here = address + 4 * place
            found = next(disassembler.disasm_lite(word.to_bytes(4, "big"), here), None)
            text = " ".join(found[2:]).strip() if found else f".long {word:#010x}"
            blank = Instruction(here, 4, text, "")
            described = self.describe(word, blank)
            if not described:
                problem = f"the {self.name} decoder has no class for this instruction"
                raise ModelError(f"{blank}: {problem}")
            block.append(described)
        return block


def field(word: int, lowest: int, bits: int = 5) -> int:
    return word >> lowest & (1 << bits) - 1
