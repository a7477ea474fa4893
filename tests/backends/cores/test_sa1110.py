"""Sequences worked out on paper. Each sum has a term an instruction, with stalls in brackets."""

import pytest

from cpbench.backends.qemu.cores.cycle_model import load_core

CORE = load_core("sa1110")
RETURN = 2  # mov pc, lr

SEQUENCES = [
    # Results are forwarded, into the shifter and into addresses too.
    ("add r0, r1, r2; eor r3, r3, r0, ror #8", 1 + 1),
    ("and r0, r1, #255; ldr r2, [r3, r0, lsl #2]", 1 + 1),
    # A shift by a register takes two cycles, however it is written.
    ("add r0, r1, r2, lsl r3; mov r4, r0", 2 + 1),
    ("lsr r0, r1, r2", 2),
    ("lsr r0, r1, #2", 1),
    # A loaded value misses the next instruction, whatever that wants it for, and only that one.
    ("ldr r0, [r1]; add r2, r0, #1", 1 + (1) + 1),
    ("ldr r0, [r1]; ldr r2, [r0]", 1 + (1) + 1),
    ("ldr r0, [r1]; str r0, [r2]", 1 + (1) + 1),
    ("ldr r0, [r1]; add r2, r2, r3, lsl r0", 1 + (1) + 2),
    ("ldr r0, [r1]; mov r3, r4; add r2, r0, #1", 1 + 1 + 1),
    ("ldrb r0, [r1]; add r2, r0, #1", 1 + (1) + 1),
    ("ldrh r0, [r1]; add r2, r0, #1", 1 + (1) + 1),
    # A signed one misses two.
    ("ldrsb r0, [r1]; add r2, r0, #1", 1 + (2) + 1),
    ("ldrsh r0, [r1]; mov r3, r4; add r2, r0, #1", 1 + 1 + (1) + 1),
    # An updated base is ready at once, and stores never wait for one another.
    ("ldr r0, [r1], #4; ldr r2, [r1], #4", 1 + 1),
    ("str r0, [r1], #4; strb r0, [r1, r2]", 1 + 1),
    # A register a cycle, two at least; only the last one loaded is late.
    ("ldm r0!, {r1-r4}; add r5, r3, r0", 4 + 1),
    ("ldm r0!, {r1-r4}; add r5, r4, r0", 4 + (1) + 1),
    ("ldm r0, {r1}; add r5, r1, #1", 2 + 1),
    ("push {r4-r11, lr}", 9),
    ("stm r0, {r1}", 2),
    # A late register holds up a store-multiple only if it goes first.
    ("ldr r1, [r5]; stmdb r0!, {r1, r2}", 1 + (1) + 2),
    ("ldr r2, [r5]; stmdb r0!, {r1, r2}", 1 + 2),
    # A product comes a cycle after the multiplication has left.
    ("mul r0, r1, r2; mov r3, r4", 2 + 1),
    ("mla r0, r1, r2, r3; mov r3, r0", 2 + (1) + 1),
    ("umull r0, r1, r2, r3; mov r4, r1", 3 + (1) + 1),
    # A conditional instruction is costed as if it ran.
    ("cmp r0, #0; ldreq r1, [r2]; add r1, r1, #1", 1 + 1 + (1) + 1),
]


@pytest.mark.parametrize(("source", "expected"), SEQUENCES)
def test_sequence(cycles, source, expected):
    assert cycles(CORE, f"{source}; mov pc, lr") == expected + RETURN


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        # The instruction, then the refill.
        ("b .", 1 + 1),
        ("bl .", 1 + 1),
        ("mov pc, lr", 1 + 1),
        ("add pc, pc, r0, lsl #2", 1 + 1),
        ("ldr pc, [sp], #4", 1 + 3),
        ("pop {r4-r6, pc}", 4 + 3),
        ("ldr lr, [sp]; mov pc, lr", 1 + (1) + 1 + 1),
    ],
)
def test_taken_branch(cycles, source, expected):
    assert cycles(CORE, source) == expected


def test_a_return_that_is_not_taken_loads_nothing(cycles):
    assert cycles(CORE, "popeq {r4-r11, pc}", "mov r0, r11; mov pc, lr") == 1 + 1 + RETURN


def test_a_call_with_a_loop(cycles):
    loop = "ldr r3, [r0], #4; eor r2, r2, r3; subs r1, r1, #1; bne ."
    body = 1 + (1) + 1 + 1
    blocks = ("bl .", "nop", loop, "mov pc, lr")
    # The call, two passes that branch back, and one that falls through.
    assert cycles(CORE, *blocks, order=[0, 2, 2, 2, 3]) == 2 + 2 * (body + 2) + body + 1 + RETURN


def test_a_block_costs_more_when_entered_with_a_load_under_way(cycles):
    blocks = ("ldr r0, [r1]", "add r0, r0, #1; b .")
    # Entered from the load and then from its own branch.
    assert cycles(CORE, *blocks, order=[0, 1, 1]) == 1 + ((1) + 1 + 2) + (1 + 2)
