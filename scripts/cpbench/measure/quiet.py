"""The issue width of the core when nobody shares it.

A core that was shared throughout a run looks like a narrower core. So the best width of a run is
believed only with evidence that the core was unshared then.
"""

import platform
import time
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from math import ceil
from pathlib import Path
from statistics import median

import msgspec

from cpbench import paths
from cpbench.cpus import Cpu, busy_seconds
from cpbench.files import replace_file
from cpbench.measure.samples import QUIET, Turn
from cpbench.toml_file import TomlTable, read_toml

# A core reaches a little less than its nominal width on the probe, and a shared one far less.
# But Zen 3 has a slow state at 93%, so where the true width has been seen, little less will do.
NEAR_NOMINAL, NEAR_CONFIRMED = 0.85, 0.97

# So many surveys must have reached a width before it is believed.
WITNESSES = 3

# Sharing takes about half of a core at worst. So a run has seen the core both shared and unshared
# if its best width is close to a whole number, is hardly ever exceeded, and is at times halved.
HALVED, MAX_ABOVE = 0.6, 0.01


class Core(TomlTable, frozen=True):
    name: str
    signatures: tuple[str, ...]
    width: int | None = None
    confirmed: bool = False
    threads: int = 2


class _CoreFile(TomlTable, frozen=True):
    cores: tuple[Core, ...]


def known_core(cpu: Cpu) -> Core | None:
    if cpu.kind == "E-core":  # it has the signature of the P-cores beside it
        return Core("Intel E-core", (), threads=1)
    cores = read_toml(paths.FRAMEWORK / "clock" / "cores.toml", _CoreFile).cores
    return next(
        (c for c in cores if any(fnmatchcase(cpu.signature, s) for s in c.signatures)), None
    )


class QuietWidth:
    def __init__(self, cpus: Sequence[Cpu], history_file: Path) -> None:
        cpu = cpus[0]
        self._file = history_file
        self._key = f"{platform.node()}, {cpu.signature}, {cpu.kind}, {cpu.microcode}"
        self._core = known_core(cpu)
        self._earlier = self._history().get(self._key)
        self._best: list[float] = []
        self._surveys: list[float] = []  # the median width of each
        self._threads = set() if cpu.virtual else {n for each in cpus for n in each.threads}
        self._started, self._busy_before = time.monotonic(), busy_seconds(self._threads)
        self.alone = bool(self._core and self._core.threads == 1) or not (
            cpu.virtual or cpu.has_sibling
        )

    def observe(self, survey: Turn) -> None:
        self._surveys.append(median(survey.widths or [0]))
        if plateau := survey.plateau():
            self._best = sorted([*self._best, plateau], reverse=True)[:WITNESSES]

    @property
    def seen(self) -> float:
        """The best width of this run so far, or 0."""
        return self._best[-1] if len(self._best) == WITNESSES else 0

    @property
    def width(self) -> float:
        """The best seen, unless it is known that the core can do better."""
        if self.alone:
            return self.seen
        best = self.seen if self.seen >= (self._earlier or 0) * (1 - QUIET / 2) else self._earlier
        nominal = (self._core and self._core.width) or 0
        near = NEAR_CONFIRMED if self._core and self._core.confirmed else NEAR_NOMINAL
        return best if best and best >= nominal * near else nominal

    @property
    def source(self) -> str | None:
        """What vouches for the width, if anything does."""
        if self.alone:
            return "no other thread can share this core"
        if self._core and self._core.width:
            return f"{self._core.name} is {self._core.width} wide"
        if self._earlier:
            return "earlier runs on this machine"
        if self.seen and self._siblings_were_idle():
            return "the core's other threads were idle"
        return "this run saw the core both shared and not" if self._saw_both() else None

    def remember(self) -> None:
        if self.seen > (self._earlier or 0):
            with suppress(OSError):  # it only helps later runs
                history = self._history() | {self._key: round(self.seen, 3)}
                replace_file(self._file, msgspec.json.encode(history))

    def _siblings_were_idle(self) -> bool:
        """On bare metal the kernel knows. Our own work keeps at most one thread busy at a time."""
        busy = busy_seconds(self._threads) - self._busy_before
        return 0 < busy < 1.5 * (time.monotonic() - self._started)

    def _saw_both(self) -> bool:
        halved = sum(0 < width <= self.seen * HALVED for width in self._surveys)
        above = sum(width > self.seen * (1 + QUIET) for width in self._surveys)
        whole = self.seen >= NEAR_CONFIRMED * ceil(self.seen * (1 - QUIET / 2))
        return whole and halved >= WITNESSES and above <= MAX_ABOVE * len(self._surveys)

    def _history(self) -> dict[str, float]:
        try:
            return msgspec.json.decode(self._file.read_bytes(), type=dict[str, float])
        except (OSError, msgspec.DecodeError):
            return {}
