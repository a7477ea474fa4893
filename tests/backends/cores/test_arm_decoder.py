"""Register use, above all where capstone's own report has gaps."""

import pytest

from cpbench.backends.qemu.cores.core import DECODERS

BOTH = [
    ("lsl r0, r1, #2", "alu", "r1", "r0"),
    ("adc r0, r1, r2", "alu", "r1 r2 flags", "r0"),
    ("rrx r0, r1", "alu", "r1 flags", "r0"),
    ("orr r0, r1, r2, rrx", "alu", "r1 r2 flags", "r0"),
    ("subs r0, r1, #1", "alu", "r1", "r0 flags"),
    ("eors r0, r0, r1", "alu", "r0 r1", "r0 flags"),
    ("movs r0, r1", "alu", "r1", "r0 flags"),
    ("mvn r0, r1", "alu", "r1", "r0"),
    ("teq r0, r1", "alu", "r0 r1", "flags"),
    ("umlal r0, r1, r2, r3", "multiply_long", "r0 r1 r2 r3", "r0 r1"),
    ("ldr r0, [r1, r2, lsl #2]", "load", "r1 r2", "r0"),
    ("ldrb r0, [r1, #1]!", "load_narrow", "r1", "r0 r1"),
    ("strh r0, [r1], #2", "store", "r0 r1", "r1"),
    ("ldm r0, {r0, r2}", "load_multiple", "r0", "r0 r2"),
    ("stmdb r0!, {r1, r2}", "store_multiple", "r0 r1 r2", "r0"),
    ("push {r4, lr}", "store_multiple", "sp r4 lr", "sp"),
    ("ldr r4, [sp], #4", "load", "sp", "r4 sp"),
    ("bl .", "branch", "", "lr"),
    ("bne .", "branch", "flags", ""),
]
ARM = [
    ("add r0, r1, r2, ror r3", "shift_by_register", "r1 r2 r3", "r0"),
    ("cmp r1, r2, asr r3", "shift_by_register", "r1 r2 r3", "flags"),
    ("ldrh r0, [r1], -r2", "load_narrow", "r1 r2", "r0 r1"),
    ("str r0, [r1], r2, lsl #2", "store_indexed", "r0 r1 r2", "r1"),
    ("ldm sp!, {r4}", "load_multiple", "sp", "r4 sp"),
    ("stmdb sp!, {r4}", "store_multiple", "sp r4", "sp"),
    ("addls r0, r1, r2", "alu", "r1 r2 flags", "r0"),
]
THUMB = [
    ("add sp, #8", "alu", "sp", "sp"),
    ("rors r0, r1", "shift_by_register", "r0 r1", "r0 flags"),
    ("movt r0, #1", "alu", "r0", "r0"),
    ("bfi r0, r1, #8, #8", "alu", "r0 r1", "r0"),
    ("uxtb r0, r1, ror #8", "alu", "r1", "r0"),
    ("smlabb r0, r1, r2, r3", "multiply", "r1 r2 r3", "r0"),
    ("uadd8 r0, r1, r2", "alu", "r1 r2", "r0 ge"),
    ("sel r0, r1, r2", "alu", "r1 r2 ge", "r0"),
    ("ldrd r0, r1, [r2], #8", "load_multiple", "r2", "r0 r1 r2"),
    ("strd r0, r1, [r2, #8]", "store_multiple", "r0 r1 r2", ""),
    ("it eq; addeq r0, r1, r2", "alu", "r1 r2 flags", "r0"),
]


@pytest.mark.parametrize(
    ("decoder", "source", "kind", "inputs", "outputs"),
    [("arm", *case) for case in BOTH + ARM] + [("thumb", *case) for case in BOTH + THUMB],
)
def test_class_and_registers(assemble, decoder, source, kind, inputs, outputs):
    found = DECODERS[decoder].decode(assemble(decoder, source), 0)[-1]
    assert found.kind == kind
    assert {*found.reads, *found.address_from, *found.stores} == set(inputs.split())
    assert {*found.writes, *found.writeback, *found.loads} == set(outputs.split())


def test_a_block_that_ends_inside_an_it_leaves_the_next_alone(assemble):
    decode = DECODERS["thumb"].decode
    decode(assemble("thumb", "it eq"), 0)
    assert decode(assemble("thumb", "mov r0, r1"), 0x100)[0].reads == ("r1",)


def test_every_short_thumb_instruction_for_data_has_a_class():
    # Up to 0x4700 come shifts and arithmetic; from 0x4800 to 0xb100, loads, stores and sums with
    # sp or pc. The step is odd so that the register fields vary.
    for opcode in [*range(0, 0x4700, 7), *range(0x4800, 0xB100, 7)]:
        assert DECODERS["thumb"].decode(opcode.to_bytes(2, "little"), 0)[0].kind
