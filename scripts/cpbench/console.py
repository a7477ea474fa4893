"""Messages and progress, which go to stderr so that stdout holds only data."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

Report = Callable[[float, str], None]
"""Takes the share of a stage that is done, and a few words on the present step."""

LOG_EVERY_SECONDS = 20

_spent: defaultdict[str, float] = defaultdict(float)  # seconds, by stage


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress(stage: str) -> Iterator[Report]:
    """A bar on a terminal, and an occasional line in a log.

    It is drawn only when the caller reports: no thread wakes up while a runner is being timed.
    """
    console = Console(stderr=True)
    bar = Progress(
        TextColumn(stage),
        BarColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("left"),
        TextColumn("{task.description}", markup=False),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=1)
    started = drawn = time.monotonic()

    def report(share: float, step: str) -> None:
        nonlocal drawn
        if time.monotonic() - drawn < (0.1 if console.is_interactive else LOG_EVERY_SECONDS):
            return
        drawn = time.monotonic()
        if console.is_interactive:
            bar.update(task, completed=share, description=step, refresh=True)
        else:
            left = f", about {(drawn - started) * (1 / share - 1):.0f} s left" if share else ""
            say(f"{stage}: {share:.0%}{left}")

    try:
        with bar if console.is_interactive else nullcontext():
            yield report
    finally:
        _spent[stage] += time.monotonic() - started


def time_spent() -> str:
    return ", ".join(f"{stage} {seconds:.1f} s" for stage, seconds in _spent.items())
