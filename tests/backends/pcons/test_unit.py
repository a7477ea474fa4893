"""byte_perm, pinit and each variant of Pread, against values worked out from the paper's text."""

import pytest

# Entry e of table t in bank b has the bytes e, 1 << t, b and 0xff.
PRELUDE = r"""
.macro four_tables first, b
    .rept 4, j
        .byte 0, 1 << \first - \j, \b, 0xff
    .endr
.endm
mov.w r4, 1 << 24
.rept 4, b
    row\b:
        four_tables 7, \b
        four_tables 3, \b
    load r2, [row\b]
    load r3, [row\b + 16]
    mov r1, 0
    fill\b:
        pinit.b\b r1, r2, r3
        add.w r2, r2, r4
        add.w r3, r3, r4
        add r1, r1, 1
        bne r1, 256, fill\b
.endr

values:
    .octa 0xf1e2d4c8_b1a3978f_70605041_33221108     # r2: the indices
    .octa 0xffffffff_ffffffff_8421ff00_0c301248     # r3: a mask, whose left half is ignored
    .octa 0x10000001_20000002_30000003_40000004     # r4: a round key
    .octa 0x00010203_0f0f0f0f_1e2d3c4b_08000800     # r5: a permutation
.rept 4, i
    load r(2 + \i), [values + 16 * \i]
.endr
"""

# What the indices read from bank 1, from output 15 to output 0. Outputs 15 to 8 are of the second
# ports, and have the same tables as 7 to 0.
OUTPUTS = """
    f18001ff e24001ff d42001ff c81001ff  b10801ff a30401ff 970201ff 8f0101ff
    708001ff 604001ff 502001ff 411001ff  330801ff 220401ff 110201ff 080101ff
"""
ZERO = "00000000"

CASES = {
    "pread.x.b1 r1, r2, r0": "0ff00000 0a0f0000 01f00000 080f0000",
    "pread.o.b1 r1, r2, r0": "fff001ff bf0f01ff 71f001ff 3b0f01ff",
    "pread.c.b1 r1, r2, r0": "f18001ff b10801ff 708001ff 330801ff",
    **{
        f"pread.s{15 - n}.b1 r1, r2, r0": f"{ZERO} {ZERO} {ZERO} {output}"
        for n, output in enumerate(OUTPUTS.split())
    },
    # The other banks.
    "pread.c.b0 r1, r2, r0": "f18000ff b10800ff 708000ff 330800ff",
    "pread.c.b2 r1, r2, r0": "f18002ff b10802ff 708002ff 330802ff",
    "pread.c.b3 r1, r2, r0": "f18003ff b10803ff 708003ff 330803ff",
    # Without .m, the last level xors Rs2.
    "pread.x.b1 r1, r2, r4": "1ff00001 2a0f0002 31f00003 480f0004",
    "pread.o.b1 r1, r2, r4": "eff001fe 9f0f01fd 41f001fc 7b0f01fb",
    "pread.c.b1 r1, r2, r4": "e18001fe 910801fd 408001fc 730801fb",
    "pread.s9.b1 r1, r2, r4": "10000001 20000002 30000003 d70201fb",
    "Pread.x, b1 R1, R2, R4": "1ff00001 2a0f0002 31f00003 480f0004",
    # Table I, each cell by itself: MMUX,
    "pread.mux0000.b1 r1, r2, r0": "f18001ff b10801ff 708001ff 330801ff",
    "pread.mux1000.b1 r1, r2, r0": "13c00000 120c0000 10c00000 110c0000",
    "pread.mux2000.b1 r1, r2, r0": "f3c001ff b30c01ff 70c001ff 330c01ff",
    "pread.mux3000.b1 r1, r2, r0": "e24001ff a30401ff 604001ff 220401ff",
    # MMUX with masks,
    "pread.m.mux0000.b1 r1, r2, r3": "f1000000 b10801ff 00000000 000000ff",
    "pread.m.mux1000.b1 r1, r2, r3": "f1400000 120c0000 60400000 000001ff",
    "pread.m.mux2000.b1 r1, r2, r3": "f1400000 b30c01ff 60400000 000001ff",
    "pread.m.mux3000.b1 r1, r2, r3": "00400000 a30401ff 60400000 00000100",
    # MUX,
    "pread.mux0100.b1 r1, r2, r0": "25a00000 260a0000 20a00000 220a0000",
    "pread.mux0200.b1 r1, r2, r0": "f5a001ff b70a01ff 70a001ff 330a01ff",
    "pread.mux0300.b1 r1, r2, r0": "d42001ff 970201ff 502001ff 110201ff",
    # MUX64,
    "pread.mux0010.b1 r1, r2, r0": "00000000 40880000 00000000 43880000",
    "pread.mux0020.b1 r1, r2, r0": "00000000 f18801ff 00000000 738801ff",
    "pread.mux0030.b1 r1, r2, r0": "00000000 b10801ff 00000000 330801ff",
    # and MUX128.
    "pread.mux0001.b1 r1, r2, r0": "00000000 00000000 81000000 82000000",
    "pread.mux0002.b1 r1, r2, r0": "00000000 00000000 f18001ff b30801ff",
    "pread.mux0003.b1 r1, r2, r0": "00000000 00000000 708001ff 330801ff",
    "pread.mux1111.b1 r1, r2, r0": "00000000 00000000 00000000 0c000000",
    # Each op with masks.
    "pread.m.x.b1 r1, r2, r3": "f14001ff 120c0000 604001ff 080201ff",
    "pread.m.o.b1 r1, r2, r3": "f14001ff b30c01ff 604001ff 080201ff",
    "pread.m.c.b1 r1, r2, r3": "f1000000 b10801ff 00000000 000000ff",
    "pread.m.s13.b1 r1, r2, r3": "00000000 00000000 00000000 00000100",
    "Pread.m.x, b1 R1, R2, R3": "f14001ff 120c0000 604001ff 080201ff",
    "byte_perm r1, r2, r5": "08112233 f1f1f1f1 e2d4c8b1 8f088f08",
    # Entry 0x08, by the low byte of r2, of the 8 tables of bank 3, and no other entry or bank.
    "pinit.b3 r2, r4, r5; mov.b r6, 8; pread.c.b3 r1, r6, r0": "10000001 00010203 " * 2,
    "pread.mux3300.b3 r1, r6, r0": "40000004 08000800 " * 2,
    "pread.c.b2 r1, r6, r0": "088002ff 080802ff " * 2,
    "mov.b r6, 9; pread.c.b3 r1, r6, r0": "098003ff 090803ff " * 2,
}


@pytest.fixture(scope="module")
def found(results):
    return results(PRELUDE, CASES)


@pytest.mark.parametrize("code", CASES)
def test_gives_the_value_worked_out(found, code):
    assert found[code] == CASES[code].strip()
