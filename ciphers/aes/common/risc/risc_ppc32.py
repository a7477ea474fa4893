"""Prints risc_loop.h for 32-bit PowerPC: each rung of the ladder, scheduled for the G4 7410."""

from risc_block import Machine, Technique, print_header
from risc_schedule import Limits

G4 = Machine(
    instructions={
        "add": "addi {d}, {0}, {n}",
        "xor": "xor {d}, {0}, {1}",
        "left32": "slwi {d}, {0}, {n}",
        "right32": "srwi {d}, {0}, {n}",
        "mask": "rlwinm {d}, {0}, 0, {n}",  # andi. would set the condition register too
        "rotate_mask": "rlwinm {d}, {0}, {n}, {m}",
        "insert": "rlwimi {d}, {1}, 0, {n}",
        "load1": "lbz {d}, {n}({0})",
        "load4": "lwz {d}, {n}({0})",
        "look1": "lbzx {d}, {0}, {1}",
        "look2": "lhzx {d}, {0}, {1}",
        "look4": "lwzx {d}, {0}, {1}",
        "store4": "stw {1}, {n}({0})",
    },
    load_latency={1: 3, 2: 3, 4: 3},
    limits=Limits(instructions=2, integer=2),
    # The count of blocks is in the count register.
    arguments={
        "state": "%r3",
        "out": "%r4",
        "in": "%r5",
        "round_tables": "%r7",
        "last_tables": "%r8",
    },
    # r0 comes first, to be a temporary: as the base of an address it would mean zero.
    registers=tuple(f"%r{number}" for number in (0, 6, *range(9, 13), *range(14, 32))),
    widest_mask=0xFFFFFFFF,
    cached_keys=9,
    branch="bdnz 1b",
)

RUNGS = {"BASELINE": Technique.NONE}
RUNGS["SHIFT_MASK"] = RUNGS["BASELINE"] | Technique.SHIFT_MASK
RUNGS["MASK_INSERT"] = RUNGS["SHIFT_MASK"] | Technique.MASK_INSERT
RUNGS["COUNTER_CACHING"] = RUNGS["MASK_INSERT"] | Technique.COUNTER_CACHING
TOP = RUNGS["COUNTER_CACHING"] | Technique.KEY_CACHING

# Another way to the saving of mask-and-insert, and two trades.
RUNGS["BYTE_LOADS"] = RUNGS["SHIFT_MASK"] | Technique.BYTE_LOADS
RUNGS["TWO_BYTE_LOADS"] = RUNGS["BYTE_LOADS"] | Technique.TWO_BYTE_LOADS
RUNGS["MASKED_TABLES"] = RUNGS["TWO_BYTE_LOADS"] | Technique.MASKED_TABLES
RUNGS["EXTRACT_BY_LOADS"] = RUNGS["BASELINE"] | Technique.EXTRACT_BY_LOADS
RUNGS["KEY_RECOMPUTATION"] = RUNGS["MASK_INSERT"] | Technique.KEY_RECOMPUTATION

if __name__ == "__main__":
    print_header(G4, RUNGS, TOP)
