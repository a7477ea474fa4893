"""Sorts the integer instructions of SPARCv9 into classes, and names their registers.

Names are those of the present window: a result is not followed through `save` or `restore`.
"""

from dataclasses import replace

import capstone  # type: ignore[import-untyped]

from cpbench.backends.qemu.cores.instruction import Decoder, Instruction
from cpbench.backends.qemu.cores.words import Words, field

# The values of op3, their class, and what they write < what they read. D, A and B are the fields
# rd, rs1 and rs2, the last unless the word has a constant in its place.
_FORMS = [
    (range(0x00, 0x08), "alu", "D < A B"),  # add, and, or, xor, sub, andn, orn, xnor
    (range(0x10, 0x18), "alu", "D flags < A B"),  # the same with cc
    ((0x25, 0x26, 0x27), "alu", "D < A B"),  # sll, srl, sra
    ((0x08, 0x0C), "with_carry", "D < A B flags"),
    ((0x18, 0x1C), "with_carry", "D flags < A B flags"),
    ((0x09, 0x0A, 0x0B), "multiply", "D < A B"),
    ((0x1A, 0x1B), "multiply", "D flags < A B"),
    ((0x0D, 0x0E, 0x0F, 0x2D), "divide", "D < A B"),
    ((0x1E, 0x1F), "divide", "D flags < A B"),
    ((0x2C,), "conditional_move", "D < D B flags"),
    ((0x2F,), "conditional_move", "D < D A B"),
    ((0x28,), "state_register", "D <"),  # rd
    ((0x30,), "state_register", "< A B"),  # wr
    ((0x38,), "jump", "D < A B"),  # jmpl, and so ret
    ((0x39,), "window", "< A B"),  # return
    ((0x3C, 0x3D), "window", "D < A B"),  # save, restore
]
_OPERATIONS = {op3: (kind, form) for numbers, kind, form in _FORMS for op3 in numbers}

# By op3 without the bit that names an address space, such as the little-endian one.
_OTHER_SPACE = 0x10
_TRANSFERS = {
    **dict.fromkeys((0x00, 0x0B, 0x20, 0x23), "load"),  # lduw, ldx, and floating-point ld and ldd
    **dict.fromkeys((0x01, 0x02, 0x08, 0x09, 0x0A), "load_extended"),  # narrow, or signed
    **dict.fromkeys((0x04, 0x05, 0x06, 0x0E, 0x24, 0x27), "store"),
}
_FIRST_FLOATING = 0x20

# By op2: BPcc, Bicc, BPr and sethi.
_SHORT = {
    1: ("branch", "< flags"),
    2: ("branch", "< flags"),
    3: ("branch", "< A"),
    4: ("alu", "D <"),
}
_ALWAYS = 8

KINDS = frozenset({kind for _, kind, _ in _FORMS} | {*_TRANSFERS.values(), "branch"})


def _registers(word: int, names: str) -> tuple[str, ...]:
    """%g0 is left out: it is always zero."""
    numbers = {"D": field(word, 25), "A": field(word, 14)}
    numbers["B"] = 0 if field(word, 13, 1) else field(word, 0)
    spelled = {name: f"{'goli'[number // 8]}{number % 8}" for name, number in numbers.items()}
    return tuple(spelled.get(name, name) for name in names.split() if numbers.get(name) != 0)


def _transfer(word: int, blank: Instruction) -> Instruction | None:
    op3 = field(word, 19, 6) & ~_OTHER_SPACE
    if op3 not in _TRANSFERS:
        return None
    moved = (f"f{field(word, 25)}",) if op3 >= _FIRST_FLOATING else _registers(word, "D")
    described = replace(blank, kind=_TRANSFERS[op3], address_from=_registers(word, "A B"))
    if described.kind == "store":
        return replace(described, stores=moved)
    return replace(described, loads=moved)


def _operation(word: int) -> tuple[str, str] | None:
    op, op2 = field(word, 30, 2), field(word, 22, 3)
    if op == 1:  # call
        return "jump", "o7 <"
    if op == 2:
        return _OPERATIONS.get(field(word, 19, 6))
    if op2 in (1, 2) and field(word, 25, 4) == _ALWAYS:
        return "jump", "<"
    return _SHORT.get(op2)


def _describe(word: int, blank: Instruction) -> Instruction | None:
    if field(word, 30, 2) == 3:
        return _transfer(word, blank)
    if not (operation := _operation(word)):
        return None
    kind, form = operation
    writes, reads = (_registers(word, names) for names in form.split("<"))
    return replace(blank, kind=kind, reads=reads, writes=writes)


SPARC = Decoder(
    KINDS, Words("SPARC", capstone.CS_ARCH_SPARC, capstone.CS_MODE_V9, _describe), delay_slots=True
)
