"""Sorts the integer instructions of ARM and Thumb-2 into classes, and names their registers.

Register use is worked out from the operands, because capstone 5's own report omits the count of
a shift by register, the list and writeback of stmdb, the accumulator of umlal and most flags.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import capstone  # type: ignore[import-untyped]
from capstone import arm_const

from cpbench.backends.qemu.cores.instruction import Decoder, Instruction, ModelError


def _names(words: str) -> frozenset[str]:
    return frozenset(words.split())


FLAGS = "flags"
LANE_FLAGS = "ge"  # set by uadd8 and its kin, read by sel

_COMPARES = _names("cmp cmn tst teq")
_SHIFTS = _names("lsl lsr asr ror")
_BINARY = _SHIFTS | _names("add adc sub sbc rsb rsc and orr orn eor bic addw subw")
_LANE_OPERATIONS = _names("add8 add16 sub8 sub16 asx sax")
_SET_LANE_FLAGS = frozenset(sign + name for sign in "su" for name in _LANE_OPERATIONS)
_ALU = (
    _COMPARES
    | _BINARY
    | _SET_LANE_FLAGS
    | {form + name for form in ("q", "uq", "sh", "uh") for name in _LANE_OPERATIONS}
    | {sign + name for sign in "su" for name in _names("xtb xth xtb16 xtab xtah xtab16 bfx sat")}
    | _names("mov mvn movw movt adr rrx bfi bfc clz rbit rev rev16 revsh pkhbt pkhtb sel")
)
_MULTIPLIES = _names("mul mla mls smmul smmla smmls smuad smlad smusd smlsd") | {
    name + halves for name in ("smul", "smla") for halves in _names("bb bt tb tt wb wt")
}
_ARITHMETIC = {
    **dict.fromkeys(_ALU, "alu"),
    **dict.fromkeys(_MULTIPLIES, "multiply"),
    **dict.fromkeys(_names("umull smull umlal smlal umaal"), "multiply_long"),
    **dict.fromkeys(_names("udiv sdiv"), "divide"),
}
_READ_THEIR_RESULT = _names("movt bfi bfc umlal smlal umaal")
_READ_CARRY = _names("adc sbc rsc rrx")
_TRANSFERS = {
    "ldr": "load",
    **dict.fromkeys(_names("ldrb ldrh"), "load_narrow"),
    **dict.fromkeys(_names("ldrsb ldrsh"), "load_signed"),
    **dict.fromkeys(_names("str strb strh"), "store"),
    **dict.fromkeys(_names("ldrd ldm ldmib ldmda ldmdb pop"), "load_multiple"),
    **dict.fromkeys(_names("strd stm stmib stmda stmdb push"), "store_multiple"),
}
_TO_PC = {
    "alu": "branch_register",
    "load": "load_pc",
    "load_multiple": "load_multiple_pc",
}
KINDS = frozenset(
    {*_ARITHMETIC.values(), *_TRANSFERS.values(), *_TO_PC.values()}
    | _names("shift_by_register store_indexed branch table_branch if_then")
)


def _registers(found: Any) -> tuple[str, ...]:
    return tuple(found.reg_name(o.reg) for o in found.operands if o.type == arm_const.ARM_OP_REG)


def _address_registers(found: Any) -> tuple[str, ...]:
    """The base, and the index whether it is inside the brackets or follows them."""
    numbers: list[int] = []
    for operand in found.operands:
        if operand.type == arm_const.ARM_OP_MEM:
            numbers += operand.mem.base, operand.mem.index
        elif operand.type == arm_const.ARM_OP_REG and numbers:
            numbers.append(operand.reg)
    return tuple(found.reg_name(number) for number in numbers if number)


def _arithmetic(found: Any, name: str, blank: Instruction) -> Instruction:
    kind, registers = _ARITHMETIC[name], _registers(found)
    results = 0 if name in _COMPARES else 2 if kind == "multiply_long" else 1
    writes, reads = registers[:results], registers[results:]

    # Thumb's short `eors r0, r1` reads r0. ARM's `lsl r0, r1, #2` also has two operands for
    # capstone, which hangs the count on the second.
    shift = found.operands[-1].shift
    two_operands = name in _BINARY and len(found.operands) == 2 and not shift.type
    if two_operands or name in _READ_THEIR_RESULT:
        reads += writes
    if shift.type >= arm_const.ARM_SFT_ASR_REG:
        kind, reads = "shift_by_register", (*reads, found.reg_name(shift.value))
    elif name in _SHIFTS and "#" not in found.op_str:
        kind = "shift_by_register"

    if name in _READ_CARRY or shift.type == arm_const.ARM_SFT_RRX:
        reads += (FLAGS,)
    if name in _COMPARES or found.mnemonic.startswith(name + "s"):
        writes += (FLAGS,)
    if name == "sel":
        reads += (LANE_FLAGS,)
    if name in _SET_LANE_FLAGS:
        writes += (LANE_FLAGS,)
    return replace(blank, kind=kind, reads=reads, writes=writes)


def _transfer(found: Any, name: str, blank: Instruction) -> Instruction:
    kind, registers = _TRANSFERS[name], _registers(found)
    on_stack = name in ("push", "pop")
    address: tuple[str, ...]
    if on_stack:
        address, moved = ("sp",), registers
        if found.size == 4 and len(moved) == 1:  # an alias of ldr or str
            kind = kind.removesuffix("_multiple")
    elif name.startswith(("ldm", "stm")):
        address, moved = registers[:1], registers[1:]
    else:
        address, moved = _address_registers(found), registers[: 2 if name.endswith("d") else 1]
    if kind == "store" and len(address) == 2:
        kind = "store_indexed"

    updates = on_stack or "!" in found.op_str or "]," in found.op_str
    loads = kind.startswith("load")
    return replace(
        blank,
        kind=kind,
        address_from=address,
        writeback=address[:1] if updates else (),
        loads=moved if loads else (),
        stores=() if loads else moved,
    )


def _control(found: Any, name: str, blank: Instruction) -> Instruction:
    registers = _registers(found)
    link = ("lr",) if name in ("bl", "blx") else ()
    if name in ("b", "bl", "cbz", "cbnz"):
        return replace(blank, kind="branch", reads=registers, writes=link, branches=True)
    if name in ("bx", "blx") and registers:  # blx to a label would change instruction set
        return replace(blank, kind="branch_register", reads=registers, writes=link, branches=True)
    if name in ("tbb", "tbh"):
        address = _address_registers(found)
        return replace(blank, kind="table_branch", address_from=address, branches=True)
    if name == "it":
        return replace(blank, kind="if_then")
    if found.mnemonic.startswith("nop"):
        return replace(blank, kind="alu")
    raise ModelError(f"{blank}: the ARM decoder has no class for this instruction")


def _describe(found: Any) -> Instruction:
    name = found.insn_name().replace("movs", "mov")  # the one name that keeps its suffix
    blank = Instruction(found.address, found.size, f"{found.mnemonic} {found.op_str}".strip(), "")
    family = _arithmetic if name in _ARITHMETIC else _transfer if name in _TRANSFERS else _control
    described = family(found, name, blank)

    if "pc" in described.writes + described.loads:
        if described.kind not in _TO_PC:
            raise ModelError(f"{blank}: the ARM decoder has no class for this write to pc")
        described = replace(described, kind=_TO_PC[described.kind], branches=True)
    if name != "it" and found.cc not in (arm_const.ARM_CC_AL, arm_const.ARM_CC_INVALID):
        described = replace(described, reads=(*described.reads, FLAGS))
    return described


def _decode(mode: int, data: bytes, address: int) -> list[Instruction]:
    # A disassembler of its own, so that a block which ends inside an IT cannot affect the next.
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, mode)
    disassembler.detail = True
    block = [_describe(found) for found in disassembler.disasm(data, address)]
    done = sum(instruction.size for instruction in block)
    if done < len(data):
        raise ModelError(
            f"bytes {data[done : done + 4].hex(' ')} at {address + done:#x}: not an instruction"
        )
    return block


ARM = Decoder(KINDS, partial(_decode, capstone.CS_MODE_ARM))
THUMB = Decoder(KINDS, partial(_decode, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS))
