"""What is found out about a verified build while other work runs, since none can disturb it."""

from collections.abc import Sequence

from cpbench.build.plan import Build
from cpbench.cache import Cache
from cpbench.console import progress
from cpbench.measure.exact import count, count_on_host
from cpbench.measure.footprint import footprint
from cpbench.measure.metrics import MESSAGE_LENGTHS, STREAM_BYTES, Metric, metrics
from cpbench.measure.period import find_spans
from cpbench.model import Job
from cpbench.outcome import Attempt, Facts
from cpbench.parallel import each_done
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.settings import Settings


def gather_facts(jobs: Sequence[Sequence[Attempt]], settings: Settings, cache: Cache) -> None:
    """Each of the `jobs` is given as its compiler lines."""

    def gather(lines: Sequence[Attempt]) -> None:
        for attempt in lines:
            try:
                attempt.facts = _facts(attempt.build, lines[0].facts, settings, cache)
            except (RunnerError, RefusalError) as error:
                attempt.fail_in_timing(str(error))

    with progress("count") as report:
        for done, lines in enumerate(each_done(gather, jobs), 1):
            report(done / len(jobs), lines[0].build.job.title)


def _facts(build: Build, first_line: Facts | None, settings: Settings, cache: Cache) -> Facts:
    """Which calls do periodic work does not depend on the compiler."""
    seed, spans = settings.seed, first_line.spans if first_line else None
    question = "facts", seed, settings.effort, spans
    if known := cache.recall(build, question, Facts):
        return known
    memory, warnings = footprint(build, seed), list[str]()
    wanted = [m for m in _metrics(build.job, settings) if memory.decrypts or not m.decrypting]
    if build.job.target.emulated:
        counts, spans = count(build, wanted, seed, warnings.append), {}
    else:
        counts = count_on_host(build, wanted, seed)
        spans = find_spans(build, wanted, seed) if spans is None else spans
    found = Facts(memory, wanted, counts, spans, warnings)
    cache.keep(build, question, found)
    return found


def _metrics(job: Job, settings: Settings) -> list[Metric]:
    lengths = [] if settings.effort == "quick" else list(MESSAGE_LENGTHS)
    if job.target.emulated and settings.effort != "full":
        lengths = [length for length in lengths if length <= STREAM_BYTES]
    return metrics(job, lengths)
