"""One run: build, verify and measure. Whenever it is stopped, it can say what it has so far."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime, timezone

from cpbench import __version__
from cpbench.build import execute
from cpbench.build.plan import plan_builds, plan_probe
from cpbench.cache import Cache, file_hash
from cpbench.console import progress
from cpbench.discover.fingerprint import source_hash
from cpbench.discover.toolchain import obstacle
from cpbench.errors import UserError
from cpbench.measure.facts import gather_facts
from cpbench.measure.monitor import ContentionMonitor, monitoring, plan_chain
from cpbench.measure.setting import describe_clock, describe_machine, describe_target
from cpbench.measure.timing import time_on_cpu, time_on_devices
from cpbench.model import Job
from cpbench.outcome import Attempt, Outcome
from cpbench.parallel import WORKERS
from cpbench.result.schema import FORMAT, FORMAT_VERSION, Result
from cpbench.runner.device import find_device
from cpbench.settings import Settings
from cpbench.verify.stage import Verification

LEAD_CIPHER = "aes128-ctr"

# Without --budget, timing may take so many seconds for each build, however long verifying took.
# Builds of the first table count double, and each stage gets time enough for figures to settle.
SECONDS_A_BUILD = {"quick": 0.15, "default": 0.2, "full": 1.5}
LEAST_SECONDS = 4


class Run:
    def __init__(self, jobs: Sequence[Job], references: Sequence[Job], settings: Settings) -> None:
        self._settings = settings
        self._date = datetime.now(timezone.utc).replace(microsecond=0)
        with ThreadPoolExecutor(WORKERS) as pool:  # planning asks the compilers
            self._outcomes = list(pool.map(lambda job: self._plan(job, asked=True), jobs))
        self._outcomes += (self._plan(job, asked=False) for job in references)
        self._chain = plan_chain(jobs[0].target.host, settings.work)
        self._cache = Cache(settings.work, settings.cpus[0])
        self._monitor: ContentionMonitor | None = None
        self._finished = False

    def execute(self, show_first: Callable[[Result], None]) -> None:
        """A bench takes its first cipher on the host through all stages before the rest."""
        settings, stages = self._settings, self._stages()
        references = [outcome for outcome in self._outcomes if outcome.job.is_reference]
        verification = Verification(references, settings, self._cache)
        with ExitStack() as alive:
            for outcomes, budget in zip(stages, self._budgets(stages), strict=True):
                self._build(outcomes)
                self._find_devices(outcomes)
                verification.verify(outcomes)
                if settings.command == "bench":
                    self._time(outcomes, budget, alive)
                if outcomes is not stages[-1]:
                    show_first(self._result(outcomes, partial=False))
        self._finished = True

    def result(self) -> Result:
        return self._result(self._outcomes, partial=not self._finished)

    @property
    def remembered(self) -> int:
        """How many programs kept the verdict of an earlier run."""
        return sum(a.remembered for o in self._outcomes if o.asked for a in o.attempts)

    def _plan(self, job: Job, asked: bool) -> Outcome:
        full = asked and self._settings.effort == "full"
        reason = obstacle(job, self._settings.cpus[0])
        builds = [] if reason else plan_builds(job, full, self._settings.work)
        builds = builds if asked else builds[:1]
        return Outcome(job, source_hash(job), reason, [Attempt(build) for build in builds], asked)

    def _stages(self) -> list[list[Outcome]]:
        native = [o for o in self._outcomes if o.job.target.is_native]
        ciphers = [o.job.cipher.name for o in native if o.asked and o.attempts]
        if self._settings.command != "bench" or not ciphers:
            return [self._outcomes]
        lead = LEAD_CIPHER if LEAD_CIPHER in ciphers else ciphers[0]
        first = [outcome for outcome in native if outcome.job.cipher.name == lead]
        rest = [outcome for outcome in self._outcomes if outcome not in first]
        return [first, rest] if rest else [first]

    def _budgets(self, stages: Sequence[Sequence[Outcome]]) -> Iterator[float]:
        timed = ([o for o in stage if o.asked and o.job.target.is_timed_on_cpu] for stage in stages)
        builds = [sum(len(outcome.attempts) for outcome in stage) for stage in timed]
        builds[0] *= 2
        each, given = SECONDS_A_BUILD[self._settings.effort], self._settings.budget
        for count in builds:
            usual = max(each * count, LEAST_SECONDS)
            yield usual if given is None else given * count / max(sum(builds), 1)

    def _build(self, outcomes: Sequence[Outcome]) -> None:
        attempts = [attempt for outcome in outcomes for attempt in outcome.attempts]
        devices = {o.job.target.name: o.job.target for o in outcomes if o.needs_device}
        own = [self._chain, *(plan_probe(t, self._settings.work) for t in devices.values())]
        with progress("build") as report:
            execute.run_builds([*own, *(a.build for a in attempts)], self._settings.work, report)
        for build in own:
            if reason := execute.failure(build):
                raise UserError(f"the harness of {build.job.target.name} {reason}")
        for attempt in attempts:
            attempt.build_error = execute.failure(attempt.build)
            attempt.build_warnings = tuple(execute.warnings(attempt.build)[:10])
            if not attempt.build_error:
                attempt.runner_sha256 = file_hash(attempt.build.runner)

    def _find_devices(self, outcomes: Sequence[Outcome]) -> None:
        """Once for each target, so that even a row that fails has its device's name."""
        waiting = [outcome for outcome in outcomes if outcome.needs_device]
        for name, target in {o.job.target.name: o.job.target for o in waiting}.items():
            found = find_device(plan_probe(target, self._settings.work))
            for outcome in (o for o in waiting if o.job.target.name == name):
                if isinstance(found, str):
                    outcome.obstacle, outcome.attempts = found, []
                else:
                    outcome.device = found

    def _time(self, outcomes: Sequence[Outcome], budget: float, alive: ExitStack) -> None:
        settings = self._settings
        jobs = {o: lines for o in outcomes if (lines := o.timeable(settings.time_failed))}
        gather_facts([jobs[o] for o in jobs if not o.device], settings, self._cache)
        if on_devices := [(a, o.device) for o in jobs if o.device for a in jobs[o]]:
            time_on_devices(on_devices, settings)
        if on_cpu := [a for o in jobs if o.job.target.is_timed_on_cpu for a in jobs[o] if a.facts]:
            if not self._monitor:
                opened = monitoring(self._chain, settings.cpus, settings.work)
                self._monitor = alive.enter_context(opened)
            time_on_cpu(on_cpu, self._monitor, settings.seed, budget)

    def _result(self, outcomes: Sequence[Outcome], partial: bool) -> Result:
        settings = self._settings
        # A reference that nobody selected appears only if it failed.
        outcomes = [o for o in outcomes if o.asked or o.verdict.status == "failed"]
        compilers = (attempt.build.compiler for o in outcomes for attempt in o.attempts)
        known = ((o.job, a.facts) for o in outcomes for a in o.attempts)
        spans = {job.name: facts.spans for job, facts in known if facts and facts.spans}
        devices = {o.job.target.name: o.device for o in outcomes if o.device}
        targets = {outcome.job.target.name: outcome.job.target for outcome in outcomes}
        return Result(
            format=FORMAT,
            format_version=FORMAT_VERSION,
            cpbench_version=__version__,
            run_id=uuid.uuid4().hex,
            date=self._date,
            command=settings.command,
            effort=settings.effort,
            selection=settings.selection,
            seed=settings.seed,
            partial=partial,
            machine=describe_machine(settings.cpus[0], settings.label),
            clock=describe_clock(self._monitor) if self._monitor else None,
            compilers={compiler.command: compiler.version for compiler in compilers},
            libraries={o.job.impl.name: o.library for o in outcomes if o.library},
            entries=tuple(
                o.entry(settings.time_failed, spans.get(o.job.name, ())) for o in outcomes
            ),
            targets={name: describe_target(t, devices.get(name)) for name, t in targets.items()},
        )
