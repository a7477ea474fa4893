"""Decides by content which steps must run again: dates miss a file that an older one replaced.

A step's stamp is a hash of every source that it read. A step gets none if nobody can list what it
reads, and so runs in every build.
"""

import hashlib
import os
import re
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cpbench.build.plan import Step

# The assembler reads these files itself, even from C, and the compiler does not list them.
_ASSEMBLER_READS = re.compile(rb"\.(?i:include|incbin)\b")
_DEPFILE_WORD = re.compile(r"(?:\\.|[^\s\\])+")
_SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")


class _Source(NamedTuple):
    digest: str = "absent"
    changed: float = 0  # unlike its date, no program can set this back
    reads_more: bool = False


class Stamps:
    def __init__(self, steps: Iterable[Step], work: Path) -> None:
        self._work = work
        self._started = time.time()
        self._source = cache(self._read)
        self._made = {str(step.output): step for step in steps}
        self.stale = [step for step in self._made.values() if not self._is_stamped(step)]
        for step in self.stale:
            step.stamp.unlink(missing_ok=True)

    def renew(self, interrupted: bool = False) -> None:
        """Stamps the steps that have run, unless a source was edited meanwhile."""
        self._source.cache_clear()
        for step in self.stale:
            if step.always or not all(file.exists() for file in (step.output, *step.inputs)):
                continue
            if interrupted and not self._has_run(step):  # its output is from an earlier build
                continue
            names = self._names(step)
            edited = (self._source(n).changed > self._started for n in names if n not in self._made)
            if not any(edited) and not any(self._source(name).reads_more for name in names):
                step.stamp.write_text(self._digest(names))

    def _has_run(self, step: Step) -> bool:
        return step.log.exists() and step.log.stat().st_mtime > self._started

    def _is_stamped(self, step: Step) -> bool:
        return step.stamp.exists() and step.stamp.read_text() == self._digest(self._names(step))

    def _names(self, step: Step) -> list[str]:
        """The files that the step read, and those beside its source that would hide one of them."""
        names = [str(file) for file in step.inputs if file.suffix != ".o"]
        if step.depfile and step.depfile.exists():
            words = _DEPFILE_WORD.findall(os.fsdecode(step.depfile.read_bytes()))
            listed = [re.sub(r"\\([ #:])|\$(\$)", r"\1\2", word) for word in words[1:]]
            folder = step.inputs[0].parent
            names += (*listed, *(f"{folder}/{name.rpartition('/')[2]}" for name in listed))
        return names

    def _digest(self, names: Iterable[str]) -> str:
        """What other steps make is left out: ninja knows when they change it."""
        sources = [(name, self._source(name).digest) for name in names if name not in self._made]
        paths = [os.environ.get(variable) for variable in _SEARCH_PATHS]
        return hashlib.sha256(ascii((sources, paths)).encode()).hexdigest()

    def _read(self, name: str) -> _Source:
        try:
            content, status = (self._work / name).read_bytes(), (self._work / name).stat()
        except OSError:
            return _Source()
        digest = hashlib.sha256(content).hexdigest()
        return _Source(digest, status.st_ctime, bool(_ASSEMBLER_READS.search(content)))
