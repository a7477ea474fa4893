"""Sequences worked out on paper. Each sum has a term an instruction, with stalls in brackets."""

import pytest

from cpbench.backends.qemu.cores.cycle_model import load_core

CORE = load_core("cortex-m4")
RETURN = 3  # bx lr

# The manual's own examples and totals (ARM DDI 0439D, 3.3.2).
FROM_THE_MANUAL = [
    ("ldr r0, [r1]; ldr r1, [r2]", 3),
    ("ldr r0, [r1, r2]; str r0, [r3, #20]", 3),
    ("ldr r0, [r1, r2]; str r1, [r3, r2]", 3),
    ("ldr r0, [r1, r5]; ldr r1, [r2]; ldr r2, [r3, #4]", 4),
    ("ldrd r0, r1, [r2]", 3),
    ("stm r0, {r1-r8}", 9),
]

SEQUENCES = [
    ("adds r0, r1, r2; eor r3, r3, r0, ror #8; lsl r4, r3, r0", 1 + 1 + 1),
    ("mul r0, r1, r2; umlal r0, r1, r2, r3; uxtb r0, r1", 1 + 1 + 1),
    ("udiv r0, r1, r2; adds r0, #1", 12 + 1),
    # A load takes two cycles whether or not its result is wanted next.
    ("ldr r0, [r1]; adds r2, r0, #1", 2 + 1),
    ("ldr r0, [r1]; adds r2, r3, #1", 2 + 1),
    # Neighbours of any width overlap, and a store may write what was just loaded...
    ("ldrb r0, [r4]; ldrsh r1, [r4]; ldrh r2, [r4]; ldr r3, [r4]", 2 + 1 + 1 + 1),
    ("ldr r0, [r1]; str r0, [r2, r3]", 2 + 1),
    # ...but not through a base or an index that was just loaded, nor with anything between.
    ("ldr r0, [r1]; ldr r2, [r0]", 2 + 2),
    ("ldr r0, [r1]; str r2, [r3, r0]", 2 + 2),
    ("ldr r0, [r1]; adds r4, #1; ldr r2, [r3]", 2 + 1 + 2),
    # Nothing overlaps a store, or either end of a transfer of several words.
    ("str r0, [r1, #4]; strb r0, [r1]", 1 + 1),
    ("str r0, [r1, r2]; ldr r3, [r4]", 2 + 2),
    ("ldr r0, [r1]; ldm r1, {r2-r4}; ldr r5, [r4]", 2 + 4 + 2),
    ("ldr r0, [r1]; strd r2, r3, [r1]", 2 + 3),
    # An address waits for the instruction just before it. The data of a store does not.
    ("uxtb r0, r1; ldr r2, [r3, r0, lsl #2]", 1 + (1) + 2),
    ("uxtb r0, r1; uxtb r4, r5; ldr r2, [r3, r0]; ldr r6, [r3, r4]", 1 + 1 + 2 + 1),
    ("lsls r0, r1; ldr r2, [r0]", 1 + (1) + 2),
    ("mla r0, r1, r2, r3; str r2, [r0]", 1 + (1) + 1),
    ("add sp, #8; pop {r4, r5}", 1 + (1) + 3),
    ("adds r0, #1; str r0, [r1]", 1 + 1),
    # So it does for an updated base, which other uses get at once.
    ("ldr r0, [r1], #4; ldr r2, [r1], #4", 2 + 2),
    ("ldr r0, [r1], #4; ldr r2, [r3], #4", 2 + 1),
    ("str r0, [r1], #4; str r2, [r1], #4; cmp r1, r3", 1 + (1) + 1 + 1),
    # IT is free after a 16-bit instruction only.
    ("cmp r0, r1; it eq; addeq r2, r3", 1 + 0 + 1),
    ("cmp.w r0, r1; it eq; addeq r2, r3", 1 + 1 + 1),
    ("cmp r0, r1; ite eq; moveq r2, r3; movne r2, r4", 1 + 0 + 1 + 1),
]


@pytest.mark.parametrize(("source", "expected"), FROM_THE_MANUAL + SEQUENCES)
def test_sequence(cycles, source, expected):
    assert cycles(CORE, f"{source}; bx lr") == expected + RETURN


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        # The instruction, then the refill.
        ("b .", 1 + 2),
        ("bl .", 1 + 2),
        ("bx lr", 1 + 2),
        ("blx r3", 1 + 2),
        ("mov pc, lr", 1 + 2),
        ("ldr pc, [sp], #4", 2 + 3),
        ("pop {r4-r6, pc}", 5 + 3),
        ("tbb [pc, r0]", 3 + 3),
    ],
)
def test_taken_branch(cycles, source, expected):
    assert cycles(CORE, source) == expected


def test_untaken_branches(cycles):
    cbz = ".inst.n 0xb100"  # cbz r0 cannot have itself as the target
    assert cycles(CORE, "beq .", cbz, "bx lr") == 1 + 1 + RETURN


def test_a_return_that_is_not_taken_loads_nothing(cycles):
    assert cycles(CORE, "cmp r0, #0; it eq; popeq {r4-r7, pc}", "bx lr") == 1 + 0 + 1 + RETURN


def test_loads_overlap_across_the_end_of_a_block(cycles):
    assert cycles(CORE, "ldr r0, [r1]", "ldr r2, [r3]; bx lr") == 2 + 1 + RETURN


def test_it_does_not_fold_onto_a_taken_branch(cycles):
    assert cycles(CORE, "b .", "nop", "it eq; bxeq lr", order=[0, 2]) == 3 + 1 + RETURN


def test_a_call_with_a_loop(cycles):
    loop = "ldr r3, [r0], #4; eors r2, r3; subs r1, #1; bne ."
    body = 2 + 1 + 1
    blocks = ("bl .", "nop", loop, "bx lr")
    # The call, two passes that branch back, and one that falls through.
    assert cycles(CORE, *blocks, order=[0, 2, 2, 2, 3]) == 3 + 2 * (body + 3) + body + 1 + RETURN
