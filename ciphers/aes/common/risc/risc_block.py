"""One block of table AES-CTR for a RISC core, with any of Bernstein and Schwabe's techniques.

risc_ppc32.py and risc_sparcv9.py bring the instructions, and print the result as risc_loop.h.
risc_tables.h and risc_ctr.h lay out the tables and the state that the code reads.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Flag, auto
from itertools import count

from risc_schedule import Limits, Op, allocate, schedule

# The words of struct state in risc_ctr.h.
FIRST_BLOCK, ROUND2, ROUND1, KEY_INDEX, COUNTER, VARYING, KEYS = 0, 0, 4, 5, 6, 7, 8


class Technique(Flag):
    """From sections 3.2 to 3.4 of "New AES software speed records"."""

    NONE = 0
    SHIFT_MASK = auto()
    PADDED = auto()
    SHIFT32 = auto()
    BYTE_LOADS = auto()
    TWO_BYTE_LOADS = auto()
    MASKED_TABLES = auto()
    MASK_INSERT = auto()
    EXTRACT_BY_LOADS = auto()
    KEY_RECOMPUTATION = auto()
    KEY_CACHING = auto()
    COUNTER_CACHING = auto()


@dataclass(frozen=True)
class Machine:
    instructions: Mapping[str, str]  # the text of an Op, with {n} and {m} for constants
    load_latency: Mapping[int, int]  # by the bytes loaded
    limits: Limits
    arguments: Mapping[str, str]  # the registers in which risc_run gets them
    registers: tuple[str, ...]  # all the others; those last go to values that outlive a block
    widest_mask: int  # that fits in an instruction
    cached_keys: int  # how many words the rounds can spare registers for
    branch: str  # back to the label 1
    delay_slot: bool = False


class Block:
    """`setup` runs once and `body` for each block. Columns have row 0 in their lowest bits."""

    def __init__(self, machine: Machine, uses: Technique, rounds: int) -> None:
        self.machine, self.uses, self.rounds = machine, uses, rounds
        self.word = 8 if Technique.PADDED in uses else 4
        self.setup: list[Op] = []
        self.body: list[Op] = []
        self.free = list(machine.registers)
        self.held: dict[str, str] = {}
        self.keys: dict[tuple[int, int], str] = {}
        self.temporaries = (f"${number}" for number in count())
        self.state = machine.arguments["state"]
        self.encrypt()

    def op(self, name: str, *sources: str, to: str = "", n: object = 0, m: object = 0) -> str:
        """Adds an instruction to the body. The names of loads and stores end in their size.

        A store's result is a name for the memory that it writes, by which loads can wait for it.
        """
        text = self.machine.instructions[name].replace("{n}", str(n)).replace("{m}", str(m))
        loads = name.startswith(("load", "look"))
        latency = self.machine.load_latency[int(name[-1])] if loads else 1
        result = to or next(self.temporaries)
        self.body.append(Op(text, result, sources, loads or name.startswith("store"), latency))
        return result

    def hold(self, name: str, *sources: str, n: object) -> str:
        """A register of its own, which this instruction fills before the loop."""
        what = f"{name} {sources} {n}"
        if what not in self.held:
            self.held[what] = self.op(name, *sources, to=self.free.pop(), n=n)
            self.setup.append(self.body.pop())
        return self.held[what]

    def read(self, place: int, hold: bool = False) -> str:
        """A word of the state."""
        load = self.hold if hold else self.op
        return load(f"load{self.word}", self.state, n=place * self.word)

    def mask(self, value: str, mask: int) -> str:
        if mask > self.machine.widest_mask:
            return self.op("and", value, self.hold("constant", n=hex(mask)))
        return self.op("mask", value, n=hex(mask))

    def table(self, tables: str, number: int) -> str:
        """A padded index selects its table by itself."""
        if Technique.PADDED in self.uses:
            return self.machine.arguments["round_tables"]
        first = self.machine.arguments[tables]
        return self.hold("add", first, n=1024 * number) if number else first

    def key(self, round_: int, column: int) -> str:
        # The last round key is in the text's byte order, and so is no xor of the others.
        if Technique.KEY_RECOMPUTATION in self.uses and column and 0 < round_ < self.rounds:
            key = self.op("xor", self.keys[round_, column - 1], self.keys[round_ - 1, column])
        else:
            # Spread over the rounds, since each should have as few loads as the others.
            rank = column * (self.rounds - 2) + round_ - 3
            cached = Technique.KEY_CACHING in self.uses and round_ >= 3
            key = self.read(KEYS + 4 * round_ + column, cached and rank < self.machine.cached_keys)
        self.keys[round_, column] = key
        return key

    def index(self, column: str, row: int) -> str:
        """The byte in that row, as an offset into a table."""
        if Technique.PADDED in self.uses:
            if row == 1 and Technique.SHIFT32 in self.uses:
                return self.op("right32", column, n=16)
            field = self.op("right64", column, n=16 * row) if row else column
            return field if row == 3 else self.mask(field, 0xFFFF)
        if Technique.SHIFT_MASK in self.uses:
            return self.op("rotate_mask", column, n=(2 - 8 * row) % 32, m="0x3fc")
        if row == 0:
            return self.mask(self.op("left32", column, n=2), 0x3FC)
        return self.mask(self.op("right32", column, n=8 * row - 2), 0x3FC)

    def loaded_index(self, slot: str, row: int) -> str:
        """The same from a column in memory. A bare byte has yet to be scaled."""
        size = self.word // 4
        field = self.op(f"load{size}", self.state, slot, n=f"{slot}+{size * (3 - row)}")
        return field if Technique.PADDED in self.uses else self.op("left32", field, n=2)

    def indices(self, column: str, number: int) -> Iterator[tuple[int, int, str]]:
        """Each byte of a column: where ShiftRows takes it, its row, and its offset in a table."""
        index: Callable[[str, int], str] = self.index
        if Technique.EXTRACT_BY_LOADS in self.uses:
            slot = str((FIRST_BLOCK + number) * self.word)  # the counter is in registers by now
            column = self.op(f"store{self.word}", self.state, column, to=slot, n=slot)
            index = self.loaded_index
        for target in range(4):
            row = (number - target) % 4
            yield target, row, index(column, row)

    def look_up(self, row: int, index: str) -> str:
        return self.op(f"look{self.word}", self.table("round_tables", row), index)

    def look_up_last(self, row: int, index: str) -> str:
        """The S-box's value, at that row's place in a big-endian word of text."""
        # For all four rows, since narrow loads are slower on the UltraSPARC.
        if Technique.MASKED_TABLES in self.uses:
            return self.op("look4", self.table("last_tables", row), index)
        if row == 2 and Technique.TWO_BYTE_LOADS in self.uses:
            return self.op("look2", self.table("last_tables", row), index)
        # Round table t has the plain S-box in bytes t + 1 and t + 2 mod 4, from the lowest.
        if row == 3 and Technique.BYTE_LOADS in self.uses:
            return self.op("look1", self.table("round_tables", 2), index)
        entry = self.op("look4", self.table("round_tables", (2 - row) % 4), index)
        return entry if Technique.MASK_INSERT in self.uses else self.mask(entry, row_mask(row))

    def round(self, round_: int, columns: list[str]) -> list[str]:
        look_up = self.look_up if round_ < self.rounds else self.look_up_last
        sums: list[str] = []
        for number, column in enumerate(columns):
            for target, row, index in self.indices(column, number):
                entry = look_up(row, index)
                if number == 0:
                    sums.append(self.key(round_, target))
                sums[target] = self.op("xor", entry, sums[target])
        return sums

    def inserting_round(self, columns: list[str]) -> list[str]:
        """The last round. Three inserts overwrite what a mask would clear in the first entry."""
        words: list[str] = []
        for number, column in enumerate(columns):
            for target, row, index in self.indices(column, number):
                entry = self.look_up_last(row, index)
                if number == 0:
                    words.append(entry)
                else:
                    words[target] = self.op("insert", words[target], entry, n=hex(row_mask(row)))
        return [self.op("xor", word, self.key(self.rounds, c)) for c, word in enumerate(words)]

    def whole_counter(self) -> list[str]:
        """The state before round 1. Only eSTREAM's counter has its lowest byte where this adds."""
        counter = [self.read(FIRST_BLOCK + column, hold=True) for column in range(4)]
        columns = [self.op("xor", self.key(0, c), counter[c]) for c in range(4)]
        self.op("add", counter[0], to=counter[0], n=8 if Technique.PADDED in self.uses else 1)
        return columns

    def cached_round2(self) -> list[str]:
        """The state after round 2, from the one column that varies after round 1."""
        varying = self.read(VARYING, hold=True)
        return [
            self.op("xor", self.look_up(row, index), self.read(ROUND2 + target))
            for target, row, index in self.indices(varying, 0)
        ]

    def next_cached_round1(self) -> None:
        """A chain with nothing to do beside it, so it runs during the block before its own."""
        counter, varying = (self.read(word, hold=True) for word in (COUNTER, VARYING))
        self.op("add", counter, to=counter, n=self.word)
        index = self.op("xor", self.read(KEY_INDEX), counter)
        self.op("xor", self.look_up(0, index), self.read(ROUND1), to=varying)

    def encrypt(self) -> None:
        source, sink = self.machine.arguments["in"], self.machine.arguments["out"]
        for pointer in source, sink:
            self.op("add", pointer, to=pointer, n=16)
        if blocks := self.machine.arguments.get("blocks"):
            self.op("count", blocks, to=blocks)

        caching = Technique.COUNTER_CACHING in self.uses
        columns = self.cached_round2() if caching else self.whole_counter()
        for round_ in range(3 if caching else 1, self.rounds):
            columns = self.round(round_, columns)
        if Technique.MASK_INSERT in self.uses:
            columns = self.inserting_round(columns)
        else:
            columns = self.round(self.rounds, columns)
        if caching:
            self.next_cached_round1()
        for c, stream in enumerate(columns):
            text = self.op("xor", stream, self.op("load4", source, n=4 * c - 16))
            self.op("store4", sink, text, to=f"out[{c}]", n=4 * c - 16)


def row_mask(row: int) -> int:
    return 0xFF000000 >> 8 * row


def print_loop(machine: Machine, uses: Technique, rounds: int) -> None:
    block = Block(machine, uses, rounds)
    cycles = schedule(allocate(block.body, block.free), machine.limits)
    lines = [f"{op} /* cycle {now} */" for now, group in enumerate(cycles) for op in group]
    lines.insert(len(lines) - machine.delay_slot, machine.branch)
    print(*block.setup, ".p2align 5", "1:", *lines, sep="\n")


def print_header(machine: Machine, rungs: Mapping[str, Technique], top: Technique) -> None:
    """The macro RUNG_name selects a rung, which is for aes128-estream; with none, it is the top."""
    print("/* Generated by risc_block.py: the techniques in use, and in assembly the loop too. */")
    print("#if 0")
    cases = [(f"defined RUNG_{name}", uses, 10) for name, uses in rungs.items()]
    cases += [(f"AES_ROUNDS == {rounds}", top, rounds) for rounds in (10, 12, 14)]
    for condition, uses, rounds in cases:
        print(f"#elif {condition}")
        for name, technique in Technique.__members__.items():
            if technique:
                print(f"#define {name} {technique in uses:d}")
        print("#ifdef __ASSEMBLER__\n.macro encrypt_blocks")
        print_loop(machine, uses, rounds)
        print(".endm\n#endif")
    print("#endif")
