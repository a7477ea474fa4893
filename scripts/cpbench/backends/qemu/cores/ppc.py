"""Sorts the integer instructions of 32-bit PowerPC into classes, and names their registers."""

from dataclasses import replace

import capstone  # type: ignore[import-untyped]

from cpbench.backends.qemu.cores.instruction import Decoder, Instruction
from cpbench.backends.qemu.cores.words import Words, field

# An opcode is the primary one, or that and the extended one.
Opcode = int | tuple[int, int]


def _extended(primary: int, *numbers: int) -> tuple[Opcode, ...]:
    return tuple((primary, number) for number in numbers)


# Opcodes, their class, and what they write < what they read. D, A and B are the three register
# fields; A0 is A unless that is 0; crD is the condition field that D names; and `.` is cr0 if the
# word's last bit is set.
_FORMS: list[tuple[tuple[Opcode, ...], str, str]] = [
    ((14, 15), "alu", "D < A0"),  # addi, addis
    ((8, 12), "alu", "D carry < A"),  # subfic, addic
    ((13,), "alu", "D carry cr0 < A"),  # addic.
    ((10, 11), "alu", "crD < A"),  # cmpli, cmpi
    ((20,), "alu", "A . < D A"),  # rlwimi
    ((21, *_extended(31, 26, 922, 954)), "alu", "A . < D"),  # rlwinm, cntlzw, extsh, extsb
    ((24, 25, 26, 27), "alu", "A < D"),  # ori, xori and their shifted forms
    ((28, 29), "alu", "A cr0 < D"),  # andi., andis.
    ((23, *_extended(31, 24, 536)), "alu", "A . < D B"),  # rlwnm, slw, srw
    (_extended(31, 28, 60, 124, 284, 316, 412, 444, 476), "alu", "A . < D B"),  # and to nand
    (_extended(31, 792), "alu", "A carry . < D B"),  # sraw
    (_extended(31, 824), "alu", "A carry . < D"),  # srawi
    (_extended(31, 0, 32), "alu", "crD < A B"),  # cmp, cmpl
    (_extended(31, 40, 266), "alu", "D . < A B"),  # subf, add
    (_extended(31, 104), "alu", "D . < A"),  # neg
    (_extended(31, 8, 10), "alu", "D carry . < A B"),  # subfc, addc
    (_extended(31, 136, 138), "alu", "D carry . < A B carry"),  # subfe, adde
    (_extended(31, 200, 202, 232, 234), "alu", "D carry . < A carry"),  # the same with 0 and -1
    ((7,), "multiply_immediate", "D < A"),
    (_extended(31, 11, 75, 235), "multiply", "D . < A B"),
    (_extended(31, 459, 491), "divide", "D . < A B"),
    (_extended(31, 19), "move_condition", "D < fields"),  # mfcr
    (_extended(31, 144), "move_condition", "masked < D"),  # mtcrf
    (_extended(19, 0), "condition", "crD < crA"),  # mcrf
    (_extended(19, 33, 129, 193, 225, 257, 289, 417, 449), "condition", "crD < crD crA crB"),
    (_extended(31, 339), "from_special", "D < special"),
    (_extended(31, 467), "to_special", "special < D"),
]
_OPERATIONS = {opcode: (kind, form) for opcodes, kind, form in _FORMS for opcode in opcodes}

# Loads and stores with a constant offset. An odd opcode updates its base, except for stmw, and
# the form with an index register has the extended opcode 23 + 32 * (opcode - 32).
_LOADS = frozenset({32, 33, 34, 35, 40, 41, 42, 43, 48, 49, 50, 51})
_STORES = frozenset({36, 37, 38, 39, 44, 45, 52, 53, 54, 55})
_FIRST_FLOATING = 48
_INDEXED: dict[Opcode, int] = {(31, 23 + 32 * (n - 32)): n for n in _LOADS | _STORES}
_INDEXED |= {(31, 534): 32, (31, 790): 40, (31, 662): 36, (31, 918): 44}  # byte-reversed
_MULTIPLE: dict[Opcode, str] = {46: "load_multiple", 47: "store_multiple"}

_ALWAYS, _CONDITIONAL = 18, 16
_TARGETS: dict[Opcode, str] = {(19, 16): "lr", (19, 528): "ctr"}
_SPECIAL = {1: "carry", 8: "lr", 9: "ctr"}

KINDS = frozenset(
    {kind for _, kind, _ in _FORMS}
    | {*_MULTIPLE.values(), "load", "store", "branch", "branch_register"}
)


def _registers(word: int, names: str) -> tuple[str, ...]:
    d, a, b = field(word, 21), field(word, 16), field(word, 11)
    meanings = {
        "D": [f"r{d}"],
        "A": [f"r{a}"],
        "B": [f"r{b}"],
        "A0": [f"r{a}"] if a else [],
        "crD": [f"cr{d // 4}"],
        "crA": [f"cr{a // 4}"],
        "crB": [f"cr{b // 4}"],
        ".": ["cr0"] if word & 1 else [],
        "fields": [f"cr{n}" for n in range(8)],
        "masked": [f"cr{n}" for n in range(8) if field(word, 19 - n, 1)],
        "special": [_SPECIAL.get(b << 5 | a, "special")],
    }
    return tuple(register for name in names.split() for register in meanings.get(name, [name]))


def _transfer(word: int, opcode: Opcode, blank: Instruction) -> Instruction:
    first, plain = field(word, 21), _INDEXED.get(opcode, field(word, 26, 6))
    numbers = range(first, 32) if opcode in _MULTIPLE else [first]
    moved = tuple(f"{'f' if plain >= _FIRST_FLOATING else 'r'}{number}" for number in numbers)
    kind = _MULTIPLE.get(opcode, "load" if plain in _LOADS else "store")
    loads = kind.startswith("load")
    return replace(
        blank,
        kind=kind,
        address_from=_registers(word, "A0 B" if opcode in _INDEXED else "A0"),
        writeback=_registers(word, "A") if plain & 1 and opcode not in _MULTIPLE else (),
        loads=moved if loads else (),
        stores=() if loads else moved,
    )


def _branch(word: int, opcode: Opcode, blank: Instruction) -> Instruction:
    tests = opcode != _ALWAYS and not field(word, 25, 1)
    counts = opcode != _ALWAYS and not field(word, 23, 1)
    names = f"{'crA' * tests} {'ctr' * counts} {_TARGETS.get(opcode, '')}"
    return replace(
        blank,
        kind="branch_register" if opcode in _TARGETS else "branch",
        reads=_registers(word, names),
        writes=("ctr",) * counts + ("lr",) * (word & 1),
        branches=True,
    )


def _describe(word: int, blank: Instruction) -> Instruction | None:
    primary = field(word, 26, 6)
    opcode: Opcode = (primary, field(word, 1, 10)) if primary in (19, 31) else primary
    if opcode in _OPERATIONS:
        kind, form = _OPERATIONS[opcode]
        writes, reads = (_registers(word, names) for names in form.split("<"))
        return replace(blank, kind=kind, reads=reads, writes=writes)
    if primary in _LOADS | _STORES or opcode in _INDEXED or opcode in _MULTIPLE:
        return _transfer(word, opcode, blank)
    if opcode in (_ALWAYS, _CONDITIONAL, *_TARGETS):
        return _branch(word, opcode, blank)
    return None


PPC = Decoder(KINDS, Words("PowerPC", capstone.CS_ARCH_PPC, capstone.CS_MODE_32, _describe))
