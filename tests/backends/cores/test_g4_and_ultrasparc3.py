"""Sequences worked out from the rules. A bar divides what starts in one cycle from the next.

A sequence takes as many cycles as it has fields.
"""

import pytest

from cpbench.backends.qemu.cores.cycle_model import load_core

G4 = [
    # Two instructions a cycle and a branch, and only one of the two a load or store.
    "li 3, 0; li 4, 0; blr",
    "li 3, 0; li 4, 0 | li 5, 0; blr",
    "lwz 3, 0(1); li 4, 0 | li 5, 0; stw 4, 0(1) | lwz 6, 0(1); blr",
    # A loaded word comes after three cycles, an updated base after one, and nothing overtakes.
    "lwzx 3, 4, 5 | | | xor 6, 6, 3; li 7, 0; blr",
    "lbzu 3, 1(4) | lbzu 5, 1(4) | | stb 3, 0(6); blr",
    # An insert needs what it inserts into, and a carry is a result.
    "rlwinm 3, 4, 8, 0, 7; rlwinm 6, 4, 8, 0, 7 | rlwimi 3, 5, 0, 8, 15; blr",
    "addc 3, 3, 4 | addze 5, 5; blr",
    # A branch does not wait for its comparison, but there is one a cycle.
    "cmpwi 3, 0; beq . | blr",
    # A return does wait for its address.
    "lwz 0, 4(1) | | | mtlr 0 | | blr",
    # The second integer unit runs on beside a multiplication.
    "mullw 3, 4, 5; li 6, 0 | li 7, 0 | li 8, 0 | | addi 3, 3, 1; blr",
    "lmw 29, 0(1) | | | | | addi 3, 31, 0; blr",
]
RETURN = "retl; nop"
ULTRASPARC3 = [
    # Two integer instructions, a load or store, and a branch.
    f"clr %o0; clr %o1; ld [%sp], %o2; bne . | clr %o3; {RETURN}",
    f"clr %o0; clr %o1 | clr %o2; {RETURN}",
    f"ld [%sp], %o0 | st %o1, [%sp] | {RETURN}",
    # Words come after two cycles, and bytes after three.
    f"ldx [%sp], %o0 | | inc %o0; {RETURN}",
    f"ldub [%sp], %o0 | | | inc %o0; {RETURN}",
    # A word right behind a byte is late too, and so on until there is a gap.
    f"ldub [%sp], %o0 | ld [%sp], %o1 | ld [%sp], %o2 | | | inc %o2; {RETURN}",
    f"ldub [%sp], %o0; clr %o1 | inc %o1 | ld [%o1], %o2 | | inc %o2; {RETURN}",
    # A store starts with what makes its data, but not with what makes its address.
    f"inc %o0; st %o0, [%sp] | {RETURN}",
    f"inc %o0 | st %o1, [%o0] | {RETURN}",
    # So does a branch with its comparison. A conditional move does not, and takes two cycles.
    f"cmp %o0, 1; bne .; nop | {RETURN}",
    f"cmp %o0, 1 | movne %xcc, 1, %o1 | | inc %o1; {RETURN}",
    # %g0 is no dependency.
    f"cmp %o0, 1; mov %o1, %o2 | {RETURN}",
    # These start alone, and the last also keeps the rest waiting.
    "nop | save %sp, -176, %sp | ret | restore",
    f"nop | addx %o0, 0, %o0 | | | | clr %o1 | inc %o0; {RETURN}",
]
SCHEDULES = [("g4", each) for each in G4] + [("ultrasparc3", each) for each in ULTRASPARC3]


@pytest.mark.parametrize(("core", "schedule"), SCHEDULES)
def test_schedule(cycles, core, schedule):
    assert cycles(load_core(core), schedule.replace("|", ";")) == schedule.count("|") + 1


def test_a_taken_branch_ends_its_cycle_on_the_g4(cycles):
    assert cycles(load_core("g4"), "li 3, 0; li 4, 0; li 5, 0; bdnz .", order=[0] * 10) == 2 * 10


@pytest.mark.parametrize(
    "blocks",
    [
        ["clr %o0; clr %o1; bne .; clr %o2"],
        ["clr %o0; clr %o1; bne,a .", "clr %o2"],  # as QEMU divides an annulling branch
    ],
)
def test_a_cycle_goes_on_past_a_delay_slot_into_the_target(cycles, blocks):
    order = list(range(len(blocks))) * 10
    assert cycles(load_core("ultrasparc3"), *blocks, order=order) == 3 * 10 // 2


def test_an_annulled_slot_is_passed_over(cycles):
    blocks = ("nop; bne,a .", "udivx %o0, 3, %o0", "nop")
    assert cycles(load_core("ultrasparc3"), *blocks, order=[0, 2]) == 1
