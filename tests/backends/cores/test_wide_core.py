"""Issue width and units, on a made-up core. A bar divides what starts in one cycle from the next.

The schedule is the working: a sequence takes as many cycles as it has fields.
"""

from pathlib import Path

import pytest
from msgspec.structs import replace

from cpbench.backends.qemu.cores.core import Core
from cpbench.toml_file import read_toml

CORE = read_toml(Path(__file__).with_name("wide.toml"), Core)

SCHEDULES = [
    # Two ALU instructions a cycle, and a branch beside them.
    "mov r0, #0; mov r1, #0; b .",
    "mov r0, #0; mov r1, #0 | mov r2, #0; mov r3, #0 | mov r4, #0; b .",
    # A fourth instruction waits although its unit is free.
    "mov r0, #0; mov r1, #0; beq . | b .",
    "mov r0, #0; mov r1, #0; mul r2, r3, r4 | b .",
    # Nothing passes an instruction that waits for a register or for the flags.
    "mov r0, #0 | add r1, r0, #1; mov r2, #0 | mov r3, #0; b .",
    "cmp r0, #0 | bne .",
    "adds r0, r0, r1 | adc r2, r2, r3; b .",
    # One memory access a cycle, which also takes one of the two places.
    "ldr r0, [r8] | str r1, [r8] | ldr r2, [r8]; b .",
    "ldr r0, [r8]; mov r1, #0 | mov r2, #0; b .",
    # A load's result comes in the third cycle after it; other work can fill the gap.
    "ldr r0, [r8] | | | add r1, r0, #1; b .",
    "ldr r0, [r8]; mov r2, #0 | mov r3, #0; mov r4, #0 | | add r1, r0, #1; b .",
    # The multiplier is busy for three cycles, while the other units run on.
    "mul r0, r8, r9; mov r1, #0 | add r1, r1, #1 | | mul r2, r8, r9; mov r3, #0 | mov r4, r3; b .",
    "mul r0, r8, r9 | | | | mov r1, r0; b .",
    # The refill follows the branch's own cycle.
    "mov r0, #0; mov pc, lr | |",
]


def instructions(schedule):
    return [text for text in schedule.replace("|", ";").split(";") if text.strip()]


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_schedule(cycles, schedule):
    assert cycles(CORE, ";".join(instructions(schedule))) == schedule.count("|") + 1


@pytest.mark.parametrize("schedule", SCHEDULES)
def test_where_blocks_end_makes_no_difference(cycles, schedule):
    assert cycles(CORE, *instructions(schedule)) == schedule.count("|") + 1


@pytest.mark.parametrize(("width", "expected"), [(1, 9), (2, 5), (4, 3), (8, 2), (9, 1)])
def test_width_is_the_only_limit_given_enough_units(cycles, width, expected):
    core = replace(CORE, issue_width=width, units=CORE.units | {"dispatch": 8})
    assert cycles(core, "".join(f"mov r{i}, #0;" for i in range(8)) + "b .") == expected


def test_a_result_stays_under_way_across_a_taken_branch(cycles):
    # add, ldr, b | | | add, ldr, b | | | add, ldr, b
    assert cycles(CORE, "add r1, r1, r0; ldr r0, [r8]; b .", order=[0, 0, 0]) == 7
