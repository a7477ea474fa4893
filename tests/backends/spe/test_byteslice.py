"""The steps of spe-byteslice, the schedule of every block in it, and its figures."""

import pytest

from backends.spe.programs import Program, array, mix
from support import figures, need_programs

# Marked as a transposition, a step is costed by itself: from its operands to its last result.
ALONE = (
    "for (int n = 0; n < 256; n += 16) {{ struct sbox sbox; load_sbox(&sbox, {table});"
    "quad x = spu_lqd(BYTES, n); spu_begin_transposition(); x = {step}; spu_end_transposition();"
    "show(x); spu_branch(1); }}"
)
STEPS = {
    name: ALONE.format(table="forward_table", step=step)
    for name, step in {
        "unbalanced": "xtime_unbalanced(x)",
        "balanced": "xtime_balanced(x)",
        "sbox": "substitute(&sbox, x)",
    }.items()
}
# FIPS 197: the key of appendix A.1 and that of C.1, each with its last round key.
LAST_KEYS = {
    "2b7e151628aed2a6abf7158809cf4f3c": "d014f9a8c9ee2589e13f0cc8b6630ca6",
    "000102030405060708090a0b0c0d0e0f": "13111d7fe3944a17f307a78b4d2b30c5",
}
LANES = [list(LAST_KEYS)[0b0110100110010111 >> lane & 1] for lane in range(16)]
KEYS = (
    "quad k[16]; for (int i = 0; i < 16; i++) k[i] = spu_lqd(KEYS, 16 * i);"
    "transpose(k); expand_keys((void *)memory, k);"
    "for (int i = 0; i < 16; i++) k[i] = spu_lqd(memory, key_offset(10, i));"
    "transpose(k); for (int i = 0; i < 16; i++) show(k[i]);"
)
# Whole batches and each length of tail, then a buffer that is not aligned.
CALLS = (
    "set_key(memory, BYTES, 16); {iv}"
    "for (int n = 16; n <= 32; n++) {call}(memory, memory + 4096, memory + 4096, n * {unit});"
    "{call}(memory, memory + 4097, memory + 4097, 17 * {unit});"
)


@pytest.fixture(scope="module")
def ecb(tmp_path_factory):
    calls = {call: CALLS.format(iv="", call=call, unit=1) for call in ("encrypt", "decrypt")}
    prelude = '#include "ecb.c"\n' + array("BYTES", range(256))
    prelude += array("KEYS", bytes.fromhex("".join(LANES)))
    return Program(tmp_path_factory.mktemp("ecb"), STEPS | calls | {"keys": KEYS}, prelude)


def step_in(run):
    return [each for each in run.longest.instructions if each.transposition]


@pytest.mark.parametrize(
    ("form", "counts", "latency"), [("unbalanced", (4, 1), 8), ("balanced", (3, 4), 20)]
)
def test_xtime_is_as_in_figure_1(ecb, form, counts, latency):
    run = ecb.run(form)
    assert list(b"".join(run.quads)) == [x << 1 ^ (0x11B if x > 127 else 0) for x in range(256)]
    assert mix(step_in(run)) == counts
    assert run.longest.cycles - run.longest.kernel_cycles == latency


def test_the_sbox_is_eight_shuffles_of_its_table(ecb):
    run = ecb.run("sbox")
    table, code = b"".join(run.quads), run.longest.instructions
    assert (table[0x00], table[0x53], table[0xFF], len(set(table))) == (0x63, 0xED, 0x16, 256)
    shuffles = [each for each in step_in(run) if each.name == "SHUFB"]
    assert sum(code[each.operands[0]].name == "LQA" for each in shuffles) == 8
    assert mix(step_in(run)) == (9, 12)


def test_each_lane_expands_its_own_key(ecb):
    assert [quad.hex() for quad in ecb.run("keys").quads] == [LAST_KEYS[key] for key in LANES]


@pytest.mark.parametrize(("call", "balanced"), [("encrypt", 2), ("decrypt", 5)])
def test_a_batch_uses_both_forms_of_xtime_and_leaves_out_only_its_shuffles(ecb, call, balanced):
    code = ecb.run(call).longest.instructions
    names = [each.name for each in code]
    assert (names.count("GBB"), names.count("CLGTBI")) == (9 * 4 * balanced, 9 * 4)
    left_out = [each.name for each in code if each.transposition]
    assert left_out == 2 * ["LQA", "XORBI", *64 * ["SHUFB"]]


@pytest.mark.parametrize(("call", "even", "odd"), [("encrypt", 63, 61), ("decrypt", 79, 73)])
def test_a_batch_has_the_documented_instructions(ecb, call, even, odd):
    kernel = [each for each in ecb.run(call).longest.instructions if not each.transposition]
    keys, sboxes, loop, tables, text = 2 * 16, 16, 4, 19, 2 * 16
    assert mix(kernel) == (
        9 * 4 * even + keys + 9 * sboxes + loop,
        9 * 4 * odd + keys + 12 * sboxes + tables + text + 1,
    )


@pytest.mark.parametrize("estream", [0, 1])
def test_counter_mode_costs_the_same_whichever_compiler_the_host_has(tmp_path, estream):
    need_programs("clang")
    cases = {"ctr": CALLS.format(iv="set_iv(memory, BYTES, 16);", call="process", unit=16)}
    prelude = '#include "ctr.c"\n' + array("BYTES", range(256))
    flags = [f"-DAES_ESTREAM_COUNTER={estream}"]
    gcc, clang = (
        Program(tmp_path, cases, prelude, flags, cc).run("ctr") for cc in ("gcc", "clang")
    )
    assert gcc == clang


@pytest.fixture(scope="module")
def entries(module_cpbench):
    words = ("bench", "*/spe-byteslice", "--target=cell-spe", "--quick")
    found = module_cpbench.result(*words, CPBENCH_CFLAGS="-O2 -Werror")["entries"]
    return {entry["cipher"]: entry for entry in found}


@pytest.mark.parametrize("cipher", ["aes128-ecb", "aes128-ctr", "aes128-estream"])
def test_verifies_in_constant_time(entries, cipher):
    (line,) = entries[cipher]["lines"]
    assert (line["status"], line["warnings"]) == ("verified", [])
    assert line["constant_time"]["verdict"] == "passed"
    assert figures(entries[cipher], "modelled")["stream"] <= 11.3


def test_reaches_the_papers_figures(entries):
    cycles = figures(entries["aes128-ecb"], "modelled")
    assert cycles["encrypt_block"] / 16 <= 11.3
    assert cycles["decrypt_block"] / 16 <= 13.9
    assert cycles["key_setup"] / 16 <= 62
    shuffles_a_byte = 2 * 64 / 256
    assert cycles["stream"] >= cycles["encrypt_block"] / 16 + shuffles_a_byte
