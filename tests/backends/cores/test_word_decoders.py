"""The class and registers of PowerPC and SPARC instructions, as an assembler encodes them."""

import pytest

from cpbench.backends.qemu.cores.core import DECODERS

FIELDS = " ".join(f"cr{n}" for n in range(8))
PPC = [
    ("addi 3, 4, 1", "alu", "r4", "r3"),
    ("li 3, 1", "alu", "", "r3"),
    ("addic. 3, 0, -16", "alu", "r0", "r3 carry cr0"),
    ("adde 3, 4, 5", "alu", "r4 r5 carry", "r3 carry"),
    ("addze 3, 4", "alu", "r4 carry", "r3 carry"),
    ("subf. 3, 4, 5", "alu", "r4 r5", "r3 cr0"),
    ("neg 3, 4", "alu", "r4", "r3"),
    ("xor 3, 0, 5", "alu", "r0 r5", "r3"),
    ("nand 3, 4, 5", "alu", "r4 r5", "r3"),
    ("xori 3, 4, 1", "alu", "r4", "r3"),
    ("andi. 3, 4, 2", "alu", "r4", "r3 cr0"),
    ("rlwinm 3, 4, 5, 6, 7", "alu", "r4", "r3"),
    ("rlwimi 3, 4, 5, 6, 7", "alu", "r3 r4", "r3"),
    ("rlwnm 3, 4, 5, 6, 7", "alu", "r4 r5", "r3"),
    ("srawi 3, 4, 5", "alu", "r4", "r3 carry"),
    ("extsb 3, 4", "alu", "r4", "r3"),
    ("cmplwi 7, 3, 1", "alu", "r3", "cr7"),
    ("cmpw 3, 4", "alu", "r3 r4", "cr0"),
    ("mulli 3, 4, 5", "multiply_immediate", "r4", "r3"),
    ("mulhwu 3, 4, 5", "multiply", "r4 r5", "r3"),
    ("divwu 3, 4, 5", "divide", "r4 r5", "r3"),
    ("cror 4, 9, 14", "condition", "cr1 cr2 cr3", "cr1"),
    ("mfcr 3", "move_condition", FIELDS, "r3"),
    ("mtcrf 0x21, 3", "move_condition", "r3", "cr2 cr7"),
    ("mflr 0", "from_special", "lr", "r0"),
    ("mtctr 3", "to_special", "r3", "ctr"),
    ("lwz 3, 4(5)", "load", "r5", "r3"),
    ("lbzx 3, 0, 5", "load", "r5", "r3"),
    ("lwzx 3, 4, 0", "load", "r4 r0", "r3"),
    ("lhaux 3, 4, 5", "load", "r4 r5", "r3 r4"),
    ("lwbrx 3, 4, 5", "load", "r4 r5", "r3"),
    ("lfd 3, 8(1)", "load", "r1", "f3"),
    ("stwu 1, -16(1)", "store", "r1", "r1"),
    ("stbx 3, 4, 5", "store", "r3 r4 r5", ""),
    ("stwbrx 3, 0, 5", "store", "r3 r5", ""),
    ("lmw 30, 8(1)", "load_multiple", "r1", "r30 r31"),
    ("stmw 30, 8(1)", "store_multiple", "r1 r30 r31", ""),
    ("b .-4", "branch", "", ""),
    ("bl .", "branch", "", "lr"),
    ("bne 7, .", "branch", "cr7", ""),
    ("bdnz .", "branch", "ctr", "ctr"),
    ("beqlr", "branch_register", "cr0 lr", ""),
    ("bctrl", "branch_register", "ctr", "lr"),
]
SPARC = [
    ("xor %g1, %o2, %l3", "alu", "g1 o2", "l3"),
    ("and %i4, 255, %i5", "alu", "i4", "i5"),
    ("mov %o1, %o2", "alu", "o1", "o2"),
    ("cmp %o1, %o2", "alu", "o1 o2", "flags"),
    ("srlx %o1, 33, %o2", "alu", "o1", "o2"),
    ("sllx %o1, %o3, %o2", "alu", "o1 o3", "o2"),
    ("sethi 0x3fffff, %o2", "alu", "", "o2"),
    ("nop", "alu", "", ""),
    ("addxcc %o1, %o2, %o3", "with_carry", "o1 o2 flags", "o3 flags"),
    ("mulx %o1, %o2, %o3", "multiply", "o1 o2", "o3"),
    ("udivx %o1, 3, %o3", "divide", "o1", "o3"),
    ("movne %xcc, %o1, %o2", "conditional_move", "o1 o2 flags", "o2"),
    ("movrz %o0, %o1, %o2", "conditional_move", "o0 o1 o2", "o2"),
    ("rd %y, %o1", "state_register", "", "o1"),
    ("ld [%o0 + %o1], %o2", "load", "o0 o1", "o2"),
    ("ldx [%o0 + 9], %o2", "load", "o0", "o2"),
    ("lda [%o0] 0x88, %o2", "load", "o0", "o2"),
    ("ldd [%o0], %f2", "load", "o0", "f2"),
    ("ldub [%o0], %o2", "load_extended", "o0", "o2"),
    ("ldsw [%o0], %o2", "load_extended", "o0", "o2"),
    ("stx %o2, [%o0 + %o1]", "store", "o0 o1 o2", ""),
    ("stb %g0, [%o0]", "store", "o0", ""),
    ("sta %o2, [%o0] 0x88", "store", "o0 o2", ""),
    ("bne,a %xcc, .", "branch", "flags", ""),
    ("bgu .", "branch", "flags", ""),
    ("brnz %o1, .", "branch", "o1", ""),
    ("ba,a .", "jump", "", ""),
    ("call .", "jump", "", "o7"),
    ("call %g1", "jump", "g1", "o7"),
    ("ret", "jump", "i7", ""),
    ("save %sp, -176, %sp", "window", "o6", "o6"),
    ("restore", "window", "", ""),
]


@pytest.mark.parametrize(("decoder", "table"), [("ppc", PPC), ("sparc", SPARC)])
def test_class_and_registers(assemble, decoder, table):
    block = DECODERS[decoder].decode(assemble(decoder, ";".join(row[0] for row in table)), 0)
    for found, (source, kind, reads, writes) in zip(block, table, strict=True):
        assert found.kind == kind, source
        assert {*found.reads, *found.address_from, *found.stores} == set(reads.split()), source
        assert {*found.writes, *found.writeback, *found.loads} == set(writes.split()), source
