"""The model on sequences that are worked out by hand, and on random ones."""

import random

import pytest

from backends.spe.programs import BRANCH, Block, Instruction, Program, fault_in
from support import ROOT

EXAMPLE = (ROOT / "docs/cell-spe.md").read_text().split("```c")[1].split("```")[0]
# The cycle in which each instruction issues, and last the return, which waits for every result.
BY_HAND = {
    "an even chain": ("a = spu_ilh(1); a = spu_xor(a, a); spu_xor(a, a);", [0, 2, 4, 6]),
    "an odd chain": ("a = spu_lqa(memory); a = spu_gbb(a); spu_fsmb(a);", [0, 6, 10, 14]),
    "one even a cycle": ("spu_ilh(1); spu_ilh(2); spu_ilh(3);", [0, 1, 2, 4]),
    "one odd a cycle": ("spu_fsmbi(1); spu_fsmbi(2); spu_fsmbi(3);", [0, 1, 2, 6]),
    "dual issue": ("spu_ilh(1); spu_ilh(2); spu_fsmbi(1); spu_fsmbi(2);", [0, 1, 0, 1, 5]),
    "later work fills a stall": (
        "a = spu_lqa(memory); spu_xor(a, a); b = spu_ilh(1); spu_xor(b, b);",
        [0, 6, 0, 2, 8],
    ),
    "the third operand counts": (
        "a = spu_ilh(1); b = spu_lqa(memory); spu_selb(a, a, b);",
        [0, 0, 6, 8],
    ),
    "a load stays behind a store": (
        "a = spu_fsmbi(1); spu_stqd(a, memory, 0); spu_lqd(memory, 16); spu_lqa(memory + 32);",
        [0, 4, 5, 1, 11],
    ),
    "a load waits for its pointer": ("spu_scalar(2); spu_lqd(memory, 0);", [0, 2, 4, 10]),
    "a transposition stands alone": (
        "a = spu_lqa(memory); spu_begin_transposition(); spu_fsmbi(1); spu_end_transposition();"
        "spu_ilh(1);",
        [0, 6, 10, 12],
    ),
}


def holding(count):
    """All are live at once, since the last value that is loaded is the first to be stored."""
    return (
        f"quad q[{count}]; for (int i = 0; i < {count}; i++) q[i] = spu_lqd(memory, 16 * i);"
        f"for (int i = {count}; i-- > 0;) spu_stqd(q[i], memory, 16 * i);"
    )


def random_code(seed):
    chance = random.Random(seed)
    forms = (
        "q[{}] = spu_xor(q[{}], q[{}]);",
        "q[{}] = spu_selb(q[{}], q[{}], q[{}]);",
        "q[{}] = spu_shufb(q[{}], q[{}], q[{}]);",
        "q[{}] = spu_xor(q[{}], spu_lqd(memory, 0));",
        "spu_stqd(q[{}], memory, 0); spu_scalar(1);",
    )
    steps = (
        chance.choice(forms).format(*(chance.randrange(12) for _ in range(4))) for _ in range(80)
    )
    return "quad q[12]; for (int i = 0; i < 12; i++) q[i] = spu_lqa(memory);" + "".join(steps)


CASES = {name: code for name, (code, _) in BY_HAND.items()} | {
    "empty": "",
    "loop": "int i = 0; do spu_ilh(1); while (spu_branch(++i < 10));",
    "example": "uint8_t *in = memory, *out = memory; int blocks = 3;" + EXAMPLE,
    "taken": "spu_branch(1);",
    "not taken": "spu_branch(0);",
    "another operand": "a = spu_ilh(1); b = spu_ilh(1); spu_xor(a, b); spu_branch(1);"
    "a = spu_ilh(1); b = spu_ilh(1); spu_xor(a, a);",
    "copy": "spu_copy(memory + 1, memory + 1000, 300);",
    "120 live": holding(120),
    "121 live": holding(121),
    # The loads could all issue long before the chain wants them, and the chain needs room too.
    "eager loads": "a = spu_ilh(0); for (int i = 0; i < 20; i++) a = spu_gbb(a);"
    "quad q[60]; for (int i = 0; i < 60; i++) q[i] = spu_xorbi(a, 1);"
    "for (int i = 60; i-- > 0;) a = spu_xor(a, q[i]);"
    "for (int i = 0; i < 200; i++) a = spu_xor(a, spu_lqa(memory));",
    **{f"random {seed}": random_code(seed) for seed in range(5)},
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    cases = {name: f"quad a, b; {code}" for name, code in CASES.items()}
    return Program(tmp_path_factory.mktemp("schedule"), cases)


@pytest.mark.parametrize("name", BY_HAND)
def test_by_hand(program, name):
    run, cycles = program.run(name), BY_HAND[name][1]
    assert [instruction.cycle for instruction in run.longest.instructions] == cycles
    assert (run.cycles, run.instructions) == (BRANCH + cycles[-1] + BRANCH, 1 + len(cycles))
    assert run.cycles - run.kernel_cycles == (4 if "transposition" in name else 0)


def test_a_call_and_its_return_are_two_branches(program):
    assert program.run("empty").cycles == 2 * BRANCH


def test_a_loop_is_scheduled_once_and_its_passes_do_not_overlap(program):
    run = program.run("loop")
    assert run.cycles == 2 * BRANCH + 10 * (2 + BRANCH)
    assert [len(block.instructions) for block in run.blocks] == [1, 2]


def test_the_example_in_the_docs(program):
    load, xor, store, scalars = 6, 2, 1, 3 * 2
    assert program.run("example").cycles == 2 * BRANCH + 3 * (load + xor + store + scalars + BRANCH)


def test_a_block_with_other_operands_gets_its_own_schedule(program):
    assert [block.cycles - BRANCH for block in program.run("another operand").blocks] == [0, 5, 4]


def test_the_trace_tells_which_way_a_branch_went(program):
    taken, not_taken = program.run("taken"), program.run("not taken")
    assert taken.cycles == not_taken.cycles
    assert taken.trace != not_taken.trace


def test_a_copy_is_charged_for_each_quadword_that_it_may_touch(program):
    names = [each.name for block in program.run("copy").blocks for each in block.instructions]
    assert names.count("STQD") == (16 + 1) + (3 + 1)


def test_the_registers_are_a_limit(program):
    assert program.run("120 live").longest.cycles == 119 + 6 + 119 + 6 + BRANCH
    assert "121 quads are live at once" in program.error("121 live")


def test_work_moves_up_only_as_far_as_the_registers_allow(program):
    loads = [each for each in program.run("eager loads").longest.instructions if each.name == "LQA"]
    chain_ends = 2 + 20 * 4
    assert 0 < sum(load.cycle < chain_ends for load in loads) <= 120 - 61


@pytest.mark.parametrize("seed", range(5))
def test_random_code_is_legal_and_overlaps(program, seed):
    code = program.run(f"random {seed}").longest.instructions
    assert len({instruction.cycle for instruction in code}) < len(code)


@pytest.mark.parametrize(
    ("fault", "code", "left_out"),
    [
        ("two in one slot", [("ILH", 0, []), ("ILH", 0, [])], 0),
        ("an operand is late", [("LQA", 0, []), ("XOR", 5, [0, 0])], 0),
        ("accesses out of order", [("LQD", 1, []), ("LQD", 0, [])], 0),
        ("the branch is not last", [("ILH", 201, [])], 0),
        ("work hides in a transposition", [("ILH", 0, [])], 1),
        ("out of registers", [("ILH", cycle, []) for cycle in range(121)], 0),
    ],
)
def test_the_check_of_schedules_finds(fault, code, left_out):
    code = [
        Instruction(name, at, 0, operands) for name, at, operands in [*code, ("BRANCH", 200, [])]
    ]
    assert fault_in(Block(200 + BRANCH, 200 + BRANCH - left_out, code)) == fault
