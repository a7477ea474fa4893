"""Builds pieces of C against the SPU's header, runs them on the model and checks its schedules."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from support import AES_INCLUDES, ROOT

MODEL = ROOT / "framework/sim/spe"
AES = ROOT / "ciphers/aes"
BRANCH = 20
QUAD_REGISTERS = 120
# Apart from operations.h, so that a slip there shows: whether each is odd, and its latency.
COSTS = {
    name: cost
    for names, cost in {
        "A AI ANDBI CEQI CLGT CLGTBI ILH NOR OR SELB SF XOR XORBI SCALAR": (0, 2),
        "FSMB FSMBI GBB ROTQBII ROTQBYI ROTQMBII SHLQBII SHLQBYI SHUFB": (1, 4),
        "LQA LQD STQD": (1, 6),
        "BRANCH": (1, BRANCH),
    }.items()
    for name in names.split()
}
PRELUDE = """
#include "spu.h"
SPU_ALIGNED uint8_t memory[8192];
void show_bytes(const uint8_t *bytes);
static inline void show(quad q) { show_bytes((const uint8_t *)&q.byte); }
"""


class Instruction(NamedTuple):
    name: str
    cycle: int
    transposition: int
    operands: list[int]


class Block(NamedTuple):
    cycles: int
    kernel_cycles: int
    instructions: list[Instruction]


@dataclass(frozen=True)
class Run:
    blocks: list[Block]
    quads: list[bytes]
    cycles: int
    kernel_cycles: int
    instructions: int
    trace: int

    @property
    def longest(self):
        return max(self.blocks, key=lambda block: len(block.instructions))


class Program:
    """`cases` are function bodies by name, which see `prelude`."""

    def __init__(self, folder, cases, prelude="", flags=(), compiler="gcc"):
        self.path, self.names = folder / "program", list(cases)
        functions = [f"static void case{i}(void) {{{c}}}" for i, c in enumerate(cases.values())]
        table = ", ".join(f"case{i}" for i in range(len(cases)))
        text = "\n".join(
            [PRELUDE, prelude, *functions, f"void (*const cases[])(void) = {{{table}}};"]
        )
        (folder / "cases.c").write_text(text)
        with (folder / "sbox_values.h").open("w") as header:
            subprocess.run(
                [sys.executable, AES / "common/sbox_values.py"], stdout=header, check=True
            )
        includes = [
            *(f"-I{path}" for path in (folder, MODEL, AES / "spe-byteslice")),
            *AES_INCLUDES,
        ]
        sources = (folder / "cases.c", ROOT / "tests/backends/spe/driver.c", *MODEL.glob("*.c"))
        command = [compiler, "-DAES_KEY_BYTES=16", "-fsanitize=address,undefined", *flags]
        command += ["-fno-sanitize-recover=all", "-Wl,--wrap=spu_schedule", "-o", self.path]
        subprocess.run([*command, *includes, *sources], check=True)

    def _start(self, name):
        command = [self.path, str(self.names.index(name))]
        quiet = {"ASAN_OPTIONS": "detect_leaks=0"}
        return subprocess.run(command, capture_output=True, text=True, env=quiet)

    def error(self, name):
        done = self._start(name)
        assert done.returncode == 1
        return done.stderr

    def run(self, name):
        """Every schedule that the model makes on the way must be legal."""
        done = self._start(name)
        assert done.returncode == 0, done.stderr
        found = {"block": [], "quad": [], "cost": []}
        for kind, value in map(json.loads, done.stdout.splitlines()):
            found[kind].append(value)
        blocks = [Block(*b[:2], [Instruction(*i) for i in b[2]]) for b in found["block"]]
        for block in blocks:
            assert fault_in(block) is None
        return Run(blocks, [bytes.fromhex(quad) for quad in found["quad"]], *found["cost"][0])


def array(name, data):
    return f"static const SPU_ALIGNED uint8_t {name}[] = {{{','.join(map(str, data))}}};"


def mix(instructions):
    """How many are even, and how many odd."""
    odd = sum(COSTS[instruction.name][0] for instruction in instructions)
    return len(instructions) - odd, odd


def fault_in(block):
    """Why an in-order SPU could not run the block as scheduled, or None."""
    code = block.instructions
    slots = [(each.cycle, COSTS[each.name][0]) for each in code]
    done = [each.cycle + COSTS[each.name][1] for each in code]
    ordered = [each.cycle for each in code if each.name in ("LQD", "STQD", "SCALAR")]
    transposing = [i for i, each in enumerate(code) if each.transposition]
    faults = {
        "before the block": min(slots)[0] < 0,
        "two in one slot": len(set(slots)) < len(slots),
        "an operand is late": any(done[i] > each.cycle for each in code for i in each.operands),
        "accesses out of order": ordered != sorted(set(ordered)),
        "the branch is not last": code[-1].name != "BRANCH" or max(slots) != slots[-1],
        "wrong length": block.cycles != max(done),
        "work hides in a transposition": _hidden(code, transposing, done, block),
        "out of registers": _registers(code, slots) > QUAD_REGISTERS,
    }
    return next((fault for fault, found in faults.items() if found), None)


def _hidden(code, transposing, done, block):
    """Only cycles in which nothing else is under way may be left out of the kernel's."""
    left_out = {c for i in transposing for c in range(code[i].cycle, done[i])}
    others = (i for i, each in enumerate(code) if not each.transposition)
    left_out -= {c for i in others for c in range(code[i].cycle, done[i])}
    return block.cycles - block.kernel_cycles > len(left_out)


def _registers(code, slots):
    """How many an allocator needs, going through the instructions in the order of their slots."""
    readers = Counter(i for each in code for i in each.operands)
    held, most = set(), 0
    for index in sorted(range(len(code)), key=slots.__getitem__):
        readers.subtract(code[index].operands)
        held -= {i for i in code[index].operands if not readers[i]}
        if readers[index] or code[index].name not in ("STQD", "BRANCH", "SCALAR"):
            held.add(index)
        most = max(most, len(held))
    return most
