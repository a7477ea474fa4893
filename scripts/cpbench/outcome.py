"""What has become of one job so far, and its entry in the result file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from cpbench.build.plan import Build
from cpbench.discover.toolchain import package_version
from cpbench.measure.exact import Count
from cpbench.measure.figures import exact_figures, size_figures, with_key_setup
from cpbench.measure.footprint import Footprint
from cpbench.measure.metrics import Metric
from cpbench.measure.period import Span
from cpbench.model import Job, Status
from cpbench.result.schema import ConstantTime, Entry, Figure, Line
from cpbench.runner.device import FoundDevice
from cpbench.verify.checks import Verdict
from cpbench.verify.leaks import Finding

INTERRUPTED = Verdict("skipped", "the run was interrupted before this was verified")


@dataclass(frozen=True)
class Facts:
    """What is known of a verified build before it is timed."""

    footprint: Footprint
    metrics: list[Metric]  # those that it gets figures for
    counts: list[Count]
    spans: dict[str, Span]  # of its periodic work, by metric
    warnings: list[str]


@dataclass(eq=False)
class Attempt:
    """One compiler line."""

    build: Build
    build_error: str | None = None
    build_warnings: tuple[str, ...] = ()
    runner_sha256: str | None = None
    verdict: Verdict = INTERRUPTED
    leaks: Finding | None = None
    remembered: bool = False  # its verdict is from an earlier run
    facts: Facts | None = None
    timed: Sequence[Figure] = ()

    @property
    def latest(self) -> Verdict:
        if self.build_error:
            return Verdict("skipped" if self.build.job.incidental else "failed", self.build_error)
        return self.verdict

    @property
    def warnings(self) -> tuple[str, ...]:
        counting = self.facts.warnings if self.facts else ()
        return (*self.build_warnings, *self.verdict.warnings, *counting)

    def fail_in_timing(self, problem: str) -> None:
        """An earlier failure keeps its own reason."""
        if self.verdict.status != "failed":
            self.verdict = Verdict("failed", f"{problem} [while being timed]")

    def figures(self, periodic: Collection[str]) -> Iterator[Figure]:
        job, counts = self.build.job, self.facts.counts if self.facts else ()
        speeds = [*self.timed, *exact_figures(counts, job.target.piece_bytes, periodic)]
        yield from map(with_key_setup, speeds) if job.one_shot else speeds
        if self.facts:
            yield from size_figures(self.build, self.facts.footprint)


@dataclass(eq=False)
class Outcome:
    job: Job
    source_sha256: str
    obstacle: str | None
    attempts: list[Attempt]
    asked: bool = True  # and not only needed as a reference
    device: FoundDevice | None = None

    @property
    def built(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.build_error]

    @property
    def needs_device(self) -> bool:
        return bool(self.attempts and self.job.target.device)

    @property
    def verdict(self) -> Verdict:
        """A wrong byte from any compiler line fails the implementation, as it points to undefined
        behaviour. A compiler that rejects the source costs only its line, if another accepts it.
        """
        if self.obstacle:
            return Verdict("skipped", self.obstacle)
        worst_first: list[Status] = ["failed", "unverified", "verified", "skipped"]
        verdicts = (attempt.latest for attempt in self.built or self.attempts)
        return min(verdicts, key=lambda verdict: worst_first.index(verdict.status))

    @property
    def sound(self) -> list[Attempt]:
        passed = ("verified", "unverified")
        return [a for a in self.attempts if {self.verdict.status, a.latest.status} <= {*passed}]

    @property
    def library(self) -> str:
        """As the library names itself, and as its package does."""
        if not self.sound:
            return ""
        versions = ((lib.package, package_version(lib.package)) for lib in self.job.impl.libraries)
        names = [self.sound[0].verdict.library, *(f"{p} {v}" for p, v in versions if v)]
        return ", ".join(filter(None, names))

    def timeable(self, even_if_failed: bool) -> list[Attempt]:
        failed = [a for a in self.attempts if a.verdict.status == "failed"]
        return (self.sound or (failed if even_if_failed else [])) if self.asked else []

    def entry(self, time_failed: bool, periodic: Collection[str]) -> Entry:
        job, sound, timeable = self.job, self.sound, self.timeable(time_failed)
        lines = tuple(
            Line(
                compiler=a.build.line,
                status=a.latest.status,
                reason=a.latest.reason,
                runner_sha256=a.runner_sha256,
                warnings=a.warnings,
                figures=tuple(a.figures(periodic)) if a in timeable else (),
                constant_time=ConstantTime(a.leaks.verdict, a.leaks.detail)
                if a.leaks
                else ConstantTime(detail="its output was not verified"),
            )
            for a in self.attempts
        )
        return Entry(
            target=job.target.name,
            cipher=job.cipher.name,
            impl=job.impl.name,
            variant=job.variant,
            key_bits=job.cipher.key_bits[0],
            iv_bits=8 * job.cipher.iv_bytes or None,
            summary=job.impl.summary,
            follows=job.impl.follows,
            claims_constant_time=job.impl.constant_time,
            source_sha256=self.source_sha256,
            status=self.verdict.status,
            reason=self.verdict.reason,
            checks=dict(sound[0].verdict.checks) if sound else {},
            checks_left_out=dict(sound[0].verdict.left_out) if sound else {},
            lines=lines,
            origin=job.impl.origin,
            device=self.device.name if self.device else None,
        )
