"""`make benchmark`: how quick and how quiet `make bench` is, in a fresh clone of each revision."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from threading import Event, Thread

from cpbench.present.formats import text_table
from cpbench.present.table import plain

ROOT = Path(__file__).resolve().parents[2]
CPBENCH = "build/venv/bin/cpbench"
METRICS = ("stream", "packet40", "packet576", "packet1500", "key_setup")
REPEATS = 5


@dataclass
class Watched:
    first_table: float = 0  # seconds
    seconds: float = 0
    lines: int = 0
    megabytes: float = 0


def watch(clone: Path, *command: str) -> Watched:
    seen, started, ended = Watched(), time.monotonic(), Event()
    said = []
    with subprocess.Popen(
        command, cwd=clone, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:

        def follow_memory() -> None:
            while not ended.wait(2):
                seen.megabytes = max(seen.megabytes, sum(_kilobytes(process.pid)) / 1000)

        Thread(target=follow_memory, daemon=True).start()
        for line in process.stdout or ():
            said.append(line)
            seen.lines += 1
            if line.startswith("aes128-ctr on native") and not seen.first_table:
                seen.first_table = time.monotonic() - started
    ended.set()
    if process.returncode:
        sys.exit(f"{''.join(said)}`{' '.join(command)}` ended with status {process.returncode}")
    seen.seconds = time.monotonic() - started
    return seen


def _kilobytes(pid: int) -> Iterator[int]:
    """Of a process and its descendants. Pages that several share are divided among them."""
    with suppress(OSError, IndexError):
        yield int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _kilobytes(int(child))


def waiting(clone: Path) -> Iterator[tuple[str, str]]:
    fresh, again = watch(clone, "make", "bench"), watch(clone, "make", "bench")
    yield "first table", f"{fresh.first_table:.0f} s"
    yield "whole run", f"{fresh.seconds:.0f} s"
    yield "lines printed", str(fresh.lines)
    yield "peak memory (PSS)", f"{max(fresh.megabytes, again.megabytes):.0f} MB"
    yield "the same again", f"{again.seconds:.0f} s"

    watch(clone, CPBENCH, "new", "aes128-ctr/mine")
    watch(clone, CPBENCH, "verify", "--add", "mine")
    with (clone / "mine" / "ctr.c").open("a") as source:
        source.write("const int edited = 1;\n")
    yield "an edit, to its figure", f"{watch(clone, 'make', 'bench', 'ADD=mine').first_table:.1f} s"


def quietness(clone: Path) -> Iterator[tuple[str, str]]:
    quiet, shares, errors = defaultdict(list), [], []
    for repeat in range(REPEATS):
        file = clone / f"{repeat}.json"
        command = [CPBENCH, "bench", "aes128-ctr", "--target=native", "--budget=30"]
        subprocess.run([*command, "--out", file], cwd=clone, capture_output=True, check=True)
        errors.append(json.loads(file.read_text())["clock"]["chain_error"] or 0)
        shown = subprocess.check_output([CPBENCH, "show", file, "--format=json"], cwd=clone)
        rows = [row for row in json.loads(shown) if row["metric"] in METRICS and row["quality"]]
        shares.append(sum(row["quality"] == "quiet" for row in rows) / len(rows))
        for row in (row for row in rows if row["quality"] == "quiet"):
            quiet[row["impl"], row["metric"]].append(row["value"])
    near = [
        abs(value / median(values) - 1) <= 0.01 for values in quiet.values() for value in values
    ]
    yield "quiet at --budget 30", f"{min(shares):.0%} to {max(shares):.0%}"
    yield "of those, within 1% of their median", f"{sum(near)} of {len(near)}"
    yield "worst error on the known chain", f"{max(errors, key=abs):+.2%}"


def main(revisions: list[str]) -> None:
    for inherited in ("PYTHONPATH", "MAKEFLAGS", "MAKELEVEL", "CPBENCH_BUILD"):
        os.environ.pop(inherited, None)
    rows: dict[str, list[str]] = defaultdict(list)
    for revision in revisions:
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
            subprocess.run(["git", "checkout", "-q", revision], cwd=folder, check=True)
            for part in (waiting, quietness):
                for what, figure in part(Path(folder)):
                    print(f"{revision}: {what}: {figure}", file=sys.stderr)
                    rows[what].append(figure)
    cells = [[what, *figures] for what, figures in rows.items()]
    print(text_table(plain("make bench", ["what", *revisions], cells, "l" + "r" * len(revisions))))


if __name__ == "__main__":
    main(sys.argv[1:])
