"""The base instructions, what each costs, what is in a trace, and faults at run time."""

import pytest

PRELUDE = """
    load r2, [values]
    load r3, [values + 16]
values:
    .octa 0x80000001_000000ff_ffffffff_ffffffff
    .word 1, 4, 0, 1
    .quad -2
    .short 0x1234, 0x5678
    .byte 0x9a, -1, 2 * (3 + 4), 7 / 2
"""

CASES = {
    "add r1, r2, r3": "80000002 00000104 00000000 00000000",
    "add.d r1, r2, r3": "80000002 00000103 00000000 00000000",
    "add.w r1, r2, r3": "80000002 00000103 ffffffff 00000000",
    "add.h r1, r2, r3": "80000002 00000103 ffffffff ffff0000",
    "add.b r1, r2, r3": "80000002 00000003 ffffffff ffffff00",
    "add r1, r3, -2": "00000001 00000003 ffffffff ffffffff",
    "sub.w r1, r3, 2": "ffffffff 00000002 fffffffe ffffffff",
    "mul.w r1, r2, r3": "80000001 000003fc 00000000 ffffffff",
    "and r1, r2, r3": "00000001 00000004 00000000 00000001",
    "or r1, r2, r3": "80000001 000000ff ffffffff ffffffff",
    "xor r1, r2, r3": "80000000 000000fb ffffffff fffffffe",
    "shl r1, r2, 4": "00000010 00000fff ffffffff fffffff0",
    "shl.w r1, r2, r3": "00000002 00000ff0 ffffffff fffffffe",
    "shr r1, r2, 100": "00000000 00000000 00000000 08000000",
    "shr.d r1, r2, 4": "08000000 1000000f 0fffffff ffffffff",
    "rotl r1, r2, 8": "00000100 0000ffff ffffffff ffffff80",
    "rotl r1, r2, 0": "80000001 000000ff ffffffff ffffffff",
    "rotl.w r1, r3, r2": "00000002 00000002 00000000 80000000",
    "mov r1, r3": "00000001 00000004 00000000 00000001",
    "mov r1, 0xffffffff": "00000000 00000000 00000000 ffffffff",
    "mov.h r1, 0x1234": "12341234 12341234 12341234 12341234",
    "load r1, [values + 32]": "ffffffff fffffffe 12345678 9aff0e03",
    "load.d r1, [values + 1]": "00000000 00000000 00000100 0000ffff",
    "mov r4, values + 44; load.w r1, [r4 - 8 + 4]": "00000000 00000000 00000000 12345678",
    "load.b r1, [r4]+; load.h r1, [r(2 + 2)]": "00000000 00000000 00000000 0000ff0e",
    "store r2, [state]; store.h r3, [state + 9]; load r1, [state]": (
        "80000001 000000ff ff0001ff ffffffff"
    ),
    "mov r1, 0; mov r4, 5; again: add r1, r1, r4; loop r4, again": (
        "00000000 00000000 00000000 0000000f"
    ),
    "mov r1, 1; jump over; twice: add r1, r1, r1; ret; over: call twice; call twice": (
        "00000000 00000000 00000000 00000004"
    ),
    ".set n, 1; mov r1, n; .set n, n + 1; add r1, r1, n": "00000000 00000000 00000000 00000003",
    ".if 1 > 2 or defined(m); mov r1, 1; .else; .if 0; .else; mov r1, 2; .endif; .endif": (
        "00000000 00000000 00000000 00000002"
    ),
}

# Whether each is taken for r3 and r2, for r2 and r2, and for r2 and r3. Unsigned, r3 is less.
for name, taken in {"beq": "010", "bne": "101", "bltu": "100", "bgeu": "011"}.items():
    for pair, bit in zip(("r3, r2", "r2, r2", "r2, r3"), taken, strict=True):
        label = f"taken{len(CASES)}"
        code = f"mov r1, 1; {name} {pair}, {label}; mov r1, 0; {label}:"
        CASES[code] = f"00000000 00000000 00000000 0000000{bit}"


@pytest.fixture(scope="module")
def found(results):
    return results(PRELUDE, CASES)


@pytest.mark.parametrize("code", CASES)
def test_gives_the_value_worked_out(found, code):
    assert found[code] == CASES[code]


@pytest.mark.parametrize(("pread_cycles", "cycles", "kernel"), [(1, 14, 8), (2, 17, 11)])
def test_the_kernel_is_all_but_loads_stores_and_branches(simulate, pread_cycles, cycles, kernel):
    run = simulate(f"""
        init:   pinit.b0 r1, r1, r1
                ret
        .pread_cycles {pread_cycles}
        process:
                load r1, [in]
                mov r2, 3
                pinit.b1 r0, r1, r1
        round:  byte_perm r1, r1, r1
                pread.x.b0 r1, r1, r0
                loop r2, round
                store r1, [out]
                ret
    """)
    assert run(bytes(16)).cost[:3] == (cycles, kernel, 14)


@pytest.mark.parametrize(
    ("code", "traces"),
    [
        ("pread.x.b0 r2, r1, r1\nbyte_perm r2, r1, r1\npinit.b0 r1, r1, r1", 1),
        ("load.b r2, [r1 + table]\ntable: .octa 0", 2),
        ("add r1, r1, state\nstore.b r0, [r1]", 2),
        ("beq r1, 0, zero\nmov r2, 1\nret\nzero: mov r2, 0", 2),
    ],
)
def test_a_trace_has_addresses_and_branches_even_when_cycles_are_equal(simulate, code, traces):
    run = simulate(f"process: load.b r1, [in]\n{code}\nret")
    costs = [run(bytes([secret])).cost for secret in (0, 1, 0)]
    assert len({cost.cycles for cost in costs}) == 1
    assert len({cost.trace for cost in costs}) == traces


FAULTS = {
    "load r1, [r0]": "loaded at the wild address 0x0",
    "store.b r1, [r0 - 1]": "stored at the wild address 0xffffffffffffffff",
    "load r1, [in + 9]": "loaded 16 bytes at offset 9 of the input, whose length is 24",
    "store.b r1, [out - 1]": "stored 1 byte at offset -1 of the output, whose length is 24",
    "store.w r1, [state + 32]": "stored 4 bytes at offset 32 of the state, whose length is 32",
    "load.h r1, [table]": "loaded 2 bytes at offset 0 of the data, whose length is 1",
    "store r1, [in]": "stored to the read-only input",
    "store.b r1, [table]": "stored to the read-only data",
    "forever: jump forever": "was still looping after 10024000 instructions",
    "deeper: call deeper": "nested more than 16 calls",
    "mov r1, 0": "ran past its last instruction without a ret",
}


@pytest.fixture(scope="module")
def faulty(simulate):
    """A program whose input chooses the fault, and the line of the first fault."""
    start = ["process: load.b r1, [in]", "table: .byte 0"]
    start += (f"beq r1, {n}, fault{n}" for n in range(len(FAULTS)))
    faults = (f"fault{n}: {code}" for n, code in enumerate(FAULTS))
    return simulate("\n".join([*start, *faults])), len(start) + 1


@pytest.mark.parametrize(("number", "code"), list(enumerate(FAULTS)))
def test_a_fault_is_told_with_its_line(faulty, number, code):
    run, first_line = faulty
    fault = run(bytes([number]) * 24).fault
    assert fault == f"VERDICT: {FAULTS[code]}, at p.pcons:{first_line + number}"
