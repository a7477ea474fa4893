"""Prints risc_loop.h for SPARC V9: each rung of the ladder, scheduled for the UltraSPARC III."""

from risc_block import Machine, Technique, print_header
from risc_schedule import Limits

ULTRASPARC3 = Machine(
    instructions={
        "add": "add {0}, {n}, {d}",
        "count": "subcc {0}, 1, {d}",
        "constant": "set {n}, {d}",
        "and": "and {0}, {1}, {d}",
        "xor": "xor {0}, {1}, {d}",
        "left32": "sll {0}, {n}, {d}",
        "right32": "srl {0}, {n}, {d}",
        "right64": "srlx {0}, {n}, {d}",
        "mask": "and {0}, {n}, {d}",
        "load2": "lduh [{0}+{n}], {d}",
        "load4": "ld [{0}+{n}], {d}",
        "load8": "ldx [{0}+{n}], {d}",
        "look1": "ldub [{0}+{1}], {d}",
        "look2": "lduh [{0}+{1}], {d}",
        "look4": "ld [{0}+{1}], {d}",
        "look8": "ldx [{0}+{1}], {d}",
        "store4": "st {1}, [{0}+{n}]",
        "store8": "stx {1}, [{0}+{n}]",
    },
    load_latency={1: 3, 2: 3, 4: 2, 8: 2},
    limits=Limits(instructions=4, integer=2),
    arguments={"state": "%i0", "out": "%i1", "in": "%i2", "blocks": "%i3", "round_tables": "%i4"},
    registers=(
        *(f"%g{number}" for number in range(1, 6)),
        *(f"%o{number}" for number in (*range(6), 7)),
        *(f"%l{number}" for number in range(8)),
        "%i5",
    ),
    widest_mask=0xFFF,
    cached_keys=6,
    branch="bne,pt %xcc, 1b",
    delay_slot=True,
)

RUNGS = {"BASELINE": Technique.NONE}
RUNGS["PADDED"] = RUNGS["BASELINE"] | Technique.PADDED
RUNGS["SHIFT32"] = RUNGS["PADDED"] | Technique.SHIFT32
RUNGS["BYTE_LOADS"] = RUNGS["SHIFT32"] | Technique.BYTE_LOADS
RUNGS["TWO_BYTE_LOADS"] = RUNGS["BYTE_LOADS"] | Technique.TWO_BYTE_LOADS
RUNGS["MASKED_TABLES"] = RUNGS["TWO_BYTE_LOADS"] | Technique.MASKED_TABLES
RUNGS["COUNTER_CACHING"] = RUNGS["MASKED_TABLES"] | Technique.COUNTER_CACHING
TOP = RUNGS["COUNTER_CACHING"] | Technique.KEY_CACHING

# Two trades. Padded round keys name their tables, and an xor of two would lose that.
RUNGS["EXTRACT_BY_LOADS"] = RUNGS["MASKED_TABLES"] | Technique.EXTRACT_BY_LOADS
RUNGS["KEY_RECOMPUTATION"] = RUNGS["BASELINE"] | Technique.KEY_RECOMPUTATION

if __name__ == "__main__":
    print_header(ULTRASPARC3, RUNGS, TOP)
