"""What has become of each job so far. The stages fill it in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cpbench.catalog.job import Job
from cpbench.result.schema import ConstantTime, Figure, Status

if TYPE_CHECKING:
    from cpbench.build.plan import Build


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str | None = None
    library: str | None = None
    checks: Mapping[str, int] = field(default_factory=dict)  # how many of each kind it passed
    left_out: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()


INTERRUPTED = Verdict("skipped", "the run was interrupted before this was verified")


@dataclass(frozen=True)
class Device:
    """The hardware, other than the host's CPU, on which a target runs here."""

    name: str  # with its driver, and saying so if it is not a GPU
    version: str
    units: int
    megahertz: int  # as the driver reports it, or 0
    is_gpu: bool
    choices: tuple[str, ...]  # every device of the machine, and why a driver has none


@dataclass(eq=False)
class Attempt:
    """A job as one compiler line builds it."""

    build: "Build"
    build_error: str | None = None
    runner_sha256: str | None = None
    verdict: Verdict = INTERRUPTED
    leaks: ConstantTime | None = None
    remembered: bool = False  # its verdict is from an earlier run
    warnings: list[str] = field(default_factory=list)  # from building and counting
    timed: Sequence[Figure] = ()
    exact: Sequence[Figure] = ()

    @property
    def latest(self) -> Verdict:
        if self.build_error:
            return Verdict("skipped" if self.build.job.incidental else "failed", self.build_error)
        return self.verdict

    def fail_in_timing(self, problem: str) -> None:
        """An earlier failure keeps its own reason."""
        if self.verdict.status != "failed":
            self.verdict = Verdict("failed", f"{problem} [while being timed]")


@dataclass(eq=False)
class Outcome:
    job: Job
    source_sha256: str
    obstacle: str | None
    attempts: list[Attempt]
    asked: bool = True  # and not only needed as a reference
    device: Device | None = None

    @property
    def built(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.build_error]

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

    def timeable(self, even_if_failed: bool) -> list[Attempt]:
        failed = [a for a in self.attempts if a.verdict.status == "failed"]
        return (self.sound or (failed if even_if_failed else [])) if self.asked else []
