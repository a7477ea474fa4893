"""Times verified builds on the host, in batches whose runners can all be alive at once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from cpbench.console import progress
from cpbench.measure.cells import Cell, Subject
from cpbench.measure.device import time_batches
from cpbench.measure.figures import device_figures, timed_figures
from cpbench.measure.monitor import ContentionMonitor
from cpbench.measure.schedule import MAX_SUBJECTS, Schedule
from cpbench.outcome import Attempt
from cpbench.runner.device import FoundDevice
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.settings import Settings


def time_on_cpu(
    attempts: Sequence[Attempt], monitor: ContentionMonitor, seed: int, budget: float
) -> None:
    """If it is interrupted, each attempt keeps the figures that it has by then."""
    subjects = {
        Subject(
            attempt.build,
            [Cell(metric, facts.spans.get(metric.name)) for metric in facts.metrics],
            facts.footprint.state_bytes,
        ): attempt
        for attempt in attempts
        if (facts := attempt.facts)
    }
    with progress("time") as report:
        done = 0
        for batch in _batches(list(subjects)):

            def show(share: float, step: str, first: int = done, size: int = len(batch)) -> None:
                report((first + share * size) / len(subjects), step)

            try:
                Schedule(batch, monitor, seed, show).run(budget * len(batch) / len(subjects))
            finally:
                doubt = monitor.doubt()
                for subject in batch:
                    subjects[subject].timed = timed_figures(subject, monitor, doubt)
                    if subject.failure:
                        subjects[subject].fail_in_timing(subject.failure)
                    subject.cells.clear()
            done += len(batch)


def time_on_devices(attempts: Sequence[tuple[Attempt, FoundDevice]], settings: Settings) -> None:
    """One at a time, and while nothing else runs: the device may be the host's own CPU."""
    with progress("time on the device") as report:
        for done, (attempt, device) in enumerate(attempts):
            report(done / len(attempts), attempt.build.job.name)
            sound = attempt.verdict.status != "failed"
            try:
                attempt.timed = [
                    figure
                    for timing in time_batches(attempt.build, device, settings, sound)
                    for figure in device_figures(timing, device.megahertz)
                ]
            except (RunnerError, RefusalError) as error:
                attempt.fail_in_timing(str(error))


def _batches(subjects: Sequence[Subject]) -> Iterator[list[Subject]]:
    """Of about equal size. The compiler lines of a job stay together, since they are rivals."""
    size = len(subjects) / max(-(-len(subjects) // MAX_SUBJECTS), 1)
    batch: list[Subject] = []
    for _, lines in groupby(subjects, lambda subject: subject.build.job):
        batch += lines
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
