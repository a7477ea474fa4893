"""Each operation against its definition on whole numbers, and what the header refuses."""

import random

import pytest

from backends.spe.programs import COSTS, Program, array

ALL = 2**128 - 1
CHANCE = random.Random(1)
# Words that are equal, that differ in sign, and that carry.
A = CHANCE.randbytes(4) + bytes.fromhex("fffffffe 80000001 7f80ff00")
B = CHANCE.randbytes(4) + bytes.fromhex("fffffffe 7fffffff ff000001")
PATTERNS = bytes(range(256))
a, b = (int.from_bytes(quad, "big") for quad in (A, B))


def each(bits, function, *quads):
    mask = 2**bits - 1
    return sum(
        (function(*(q >> at & mask for q in quads)) & mask) << at for at in range(0, 128, bits)
    )


def rotated(bits):
    return a << bits | a >> (128 - bits)


def mask_of(bits):
    return sum(0xFF << 8 * i for i in range(16) if bits >> i & 1)


def shuffled(control):
    if control >> 6 == 0b10:
        return 0
    return {0b110: 0xFF, 0b111: 0x80}.get(control >> 5, (A + B)[control & 31])


EXPECTED = {
    "xor(a, b)": a ^ b,
    "or(a, b)": a | b,
    "nor(a, b)": ~(a | b),
    "selb(a, b, spu_ilh(0x0ff1))": each(16, lambda x, y: x & 0xF00E | y & 0x0FF1, a, b),
    "andbi(a, 0x9c)": each(8, lambda x: x & 0x9C, a),
    "xorbi(a, 0x9c)": each(8, lambda x: x ^ 0x9C, a),
    "clgtbi(a, 0x7f)": each(8, lambda x: -(x > 0x7F), a),
    "clgt(a, b)": each(32, lambda x, y: -(x > y), a, b),
    "ceqi(a, -2)": 0xFFFFFFFF << 64,
    "a(a, b)": each(32, lambda x, y: x + y, a, b),
    "ai(a, -512)": each(32, lambda x: x - 512, a),
    "ai(a, 511)": each(32, lambda x: x + 511, a),
    "sf(a, b)": each(32, lambda x, y: y - x, a, b),
    "ilh(0x12f4)": int("12f4" * 8, 16),
    "gbb(a)": sum((a >> 8 * i & 1) << i for i in range(16)) << 96,
    "fsmb(a)": mask_of(a >> 96),
    "fsmbi(0x80f2)": mask_of(0x80F2),
    "lqd(B + 16, -16)": b,
    "scalar_operand(0x01020304)": 0x01020304 << 96,
    **{f"shlqbii(a, {n})": a << n for n in range(8)},
    **{f"rotqbii(a, {n})": rotated(n) for n in range(8)},
    **{f"rotqmbii(a, {-n})": a >> n for n in range(8)},
    **{f"shlqbyi(a, {n})": a << 8 * n for n in (0, 5, 15, 16, 31)},
    **{f"rotqbyi(a, {n})": rotated(8 * (n % 16)) for n in (-64, -1, 1, 15, 63)},
    **{
        f"shufb(a, b, spu_lqd(PATTERNS, {n}))": int.from_bytes(
            bytes(map(shuffled, PATTERNS[n : n + 16])), "big"
        )
        for n in range(0, 256, 16)
    },
}
REFUSED = {
    "spu_ai(a, 512)": "ai takes an immediate from -512 to 511, not 512",
    "spu_ceqi(a, -513)": "ceqi takes an immediate from -512 to 511, not -513",
    "spu_ilh(0x10000)": "ilh takes an immediate from 0 to 65535",
    "spu_fsmbi(-1)": "fsmbi takes an immediate from 0 to 65535",
    "spu_shlqbii(a, 8)": "shlqbii takes an immediate from 0 to 7",
    "spu_rotqbii(a, 8)": "rotqbii takes an immediate from 0 to 7",
    "spu_rotqmbii(a, 1)": "rotqmbii takes an immediate from -7 to 0",
    "spu_shlqbyi(a, 32)": "shlqbyi takes an immediate from 0 to 31",
    "spu_rotqbyi(a, 64)": "rotqbyi takes an immediate from -64 to 63",
    "spu_lqd(memory, 8192)": "lqd takes an immediate from -8192 to 8176",
    "spu_lqd(memory, 8)": "lqd needs a base and an offset that are multiples of 16",
    "spu_lqa(memory + 4)": "lqa needs a base and an offset that are multiples of 16",
    "spu_stqd(a, memory + 1, 0)": "stqd needs a base and an offset that are multiples of 16",
    "spu_xor(a, (quad){{1}, 0})": "an operand was not made by an SPU operation",
    "spu_branch(1); spu_xor(a, a)": "since the last branch: load it",
    "spu_copy(memory, A, 3); spu_xor(a, a)": "since the last branch: load it",
    "for (;;) a = spu_xor(a, b)": "32768 instructions without a branch",
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    cases = {"all": "".join(f"show(spu_{call});" for call in EXPECTED)}
    cases["all"] += "spu_stqd(a, memory + 32, -16); show_bytes(memory + 16);"
    cases |= {text: f"{text};" for text in REFUSED}
    return Program(
        tmp_path_factory.mktemp("operations"),
        {name: f"quad a = spu_lqa(A), b = spu_lqa(B); {body}" for name, body in cases.items()},
        array("A", A) + array("B", B) + array("PATTERNS", PATTERNS),
    )


def test_results(program):
    run = program.run("all")
    *results, stored = (int.from_bytes(quad, "big") for quad in run.quads)
    assert dict(zip(EXPECTED, results, strict=True)) == {c: v & ALL for c, v in EXPECTED.items()}
    assert stored == a
    assert {instruction.name for instruction in run.longest.instructions} == set(COSTS)


@pytest.mark.parametrize("text", REFUSED)
def test_refused(program, text):
    assert REFUSED[text] in program.error(text)
