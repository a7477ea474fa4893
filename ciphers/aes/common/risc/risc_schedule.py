"""Registers and an order for straight-line code on an in-order core with one load/store unit."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Op:
    """One instruction. In `text`, {d} stands for the result, and {0}, {1}... for the sources."""

    text: str
    result: str
    sources: tuple[str, ...]
    memory: bool = False
    latency: int = 1

    def __str__(self) -> str:
        return self.text.format(*self.sources, d=self.result)


@dataclass(frozen=True)
class Limits:
    """What can start in one cycle. Only one of them is a load or a store."""

    instructions: int
    integer: int


def is_temporary(name: str) -> bool:
    return name.startswith("$")


def allocate(ops: Sequence[Op], registers: Iterable[str]) -> list[Op]:
    """Gives each temporary, which is written once, a register.

    A result takes over the register of its first source that dies, as an insert needs. Otherwise
    it takes the one that has been free for longest, which leaves `schedule` the most room.
    """
    last_use = {name: place for place, op in enumerate(ops) for name in op.sources}
    free = deque(registers)
    home: dict[str, str] = {}
    allocated = []
    for place, op in enumerate(ops):
        dying = [home[name] for name in op.sources if name in home and last_use[name] == place]
        if is_temporary(op.result):
            if not dying and not free:
                raise ValueError(f"no register is left for instruction {place}, `{op}`")
            home[op.result] = dying.pop(0) if dying else free.popleft()
        free += dying
        sources = tuple(home.get(name, name) for name in op.sources)
        allocated.append(replace(op, result=home.get(op.result, op.result), sources=sources))
    return allocated


def _dependencies(ops: Sequence[Op]) -> list[dict[int, int]]:
    """For each instruction, the earlier ones that it must follow, and by how many cycles."""
    writer: dict[str, int] = {}
    readers: dict[str, list[int]] = {}
    found = []
    for place, op in enumerate(ops):
        delays = dict.fromkeys(readers.pop(op.result, []), 0)
        for name in (*op.sources, op.result):
            if name in writer:
                delays[writer[name]] = ops[writer[name]].latency
        for name in op.sources:
            readers.setdefault(name, []).append(place)
        writer[op.result] = place
        readers[op.result] = []
        found.append(delays)
    return found


def schedule(ops: Sequence[Op], limits: Limits) -> list[list[Op]]:
    """List scheduling: each cycle takes the ready instructions with most left to do after them."""
    before = _dependencies(ops)
    after: list[list[int]] = [[] for _ in ops]
    height = [0] * len(ops)
    for place in reversed(range(len(ops))):
        for earlier, delay in before[place].items():
            after[earlier].append(place)
            height[earlier] = max(height[earlier], height[place] + delay)

    start: dict[int, int] = {}
    candidates = {place for place in range(len(ops)) if not before[place]}
    cycles: list[list[Op]] = [[]]
    while candidates:
        now, group = len(cycles) - 1, cycles[-1]
        ready = [
            place
            for place in candidates
            if _fits([*group, ops[place]], limits)
            and all(start[earlier] + delay <= now for earlier, delay in before[place].items())
        ]
        if not ready:
            cycles.append([])
            continue
        chosen = min(ready, key=lambda place: (not ops[place].memory, -height[place], place))
        group.append(ops[chosen])
        start[chosen] = now
        candidates.remove(chosen)
        candidates.update(p for p in after[chosen] if all(q in start for q in before[p]))
    return cycles


def _fits(group: Sequence[Op], limits: Limits) -> bool:
    memory = sum(op.memory for op in group)
    integer = len(group) - memory
    return memory <= 1 and integer <= limits.integer and len(group) <= limits.instructions
