"""Gives each build of one cipher its verdict, or recalls the one that it got before."""

import hashlib
import shlex
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from threading import Lock

from cpbench.build.plan import Build
from cpbench.cache import Cache, file_hash
from cpbench.model import Cipher, Job
from cpbench.runner.device import FoundDevice
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.settings import Settings
from cpbench.vectors.estream import shared_files
from cpbench.verify.checks import Verdict, verify, with_outputs
from cpbench.verify.leaks import Finding, find_leaks
from cpbench.verify.truth import Truth, make_truth, sizes_taken

# Processes take slow turns on a GPU, and a cluster may let only one of them open it.
_GPU = Lock()


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    leaks: Finding | None = None
    remembered: bool = False


class Verifier:
    def __init__(self, cipher: Cipher, settings: Settings, cache: Cache) -> None:
        self.reference: Build | None = None  # whose outputs the others must give
        self._settings, self._cache = settings, cache
        self._given = settings.vectors.get(cipher.name, ())
        given = hashlib.sha256(ascii(self._given).encode()).hexdigest()
        self._vectors = given, [file_hash(file) for file in shared_files(cipher.name)]
        self._truths: dict[object, Truth] = {}
        self._making_truth = Lock()

    def check(
        self, build: Build, asked: bool, first_line: bool, device: FoundDevice | None
    ) -> Checked:
        """Only a pass is remembered: a failure may be the machine's, and must be repeatable."""
        settings, reference = self._settings, self.reference and file_hash(self.reference.runner)
        depth = settings.effort, asked, first_line
        question = "verdict", self._vectors, reference, settings.seed, depth, device
        if checked := self._cache.recall(build, question, Checked):
            return replace(checked, remembered=True)
        with _GPU if device and device.is_gpu else nullcontext():
            checked = self._check(build, asked, first_line)
        verdict = checked.verdict
        if verdict.status == "failed":
            words = ["cpbench", "verify", build.job.name, "--target", build.job.target.name]
            reason = f"{verdict.reason}; to repeat: {shlex.join([*words, *settings.inputs])}"
            return replace(checked, verdict=replace(verdict, reason=reason))
        if verdict.status != "skipped":
            self._cache.keep(build, question, checked)
        return checked

    def _check(self, build: Build, asked: bool, first_line: bool) -> Checked:
        job, effort, truth = build.job, self._settings.effort, self._truth(build.job)
        if not asked:  # only its plain calls are used, and the vectors vouch for those
            return Checked(verify(build, Truth(truth.vectors, ())))
        verdict = verify(build, truth, past_4_gib=effort == "full" and first_line)
        if verdict.status in ("failed", "skipped"):
            return Checked(verdict)
        try:
            leaks = find_leaks(build, self._settings.seed)
        except RunnerError as error:
            leaks = Finding("unchecked", f"while being traced it {error}")
        if job.impl.constant_time and leaks.verdict == "leaks":
            verdict = replace(
                verdict, status="failed", reason=f"claims constant time, but {leaks.detail}"
            )
        elif job.is_reference and "against_ref" in verdict.checks:
            checks = {k.replace("_ref", "_itself"): n for k, n in verdict.checks.items()}
            status = verdict.status if "vectors" in checks else "unverified"
            verdict = replace(verdict, status=status, checks=checks)
        return Checked(verdict, leaks)

    def _truth(self, job: Job) -> Truth:
        """It takes a while to make, so it waits for the first build that is not remembered."""
        brief = job.target.brief_checks and self._settings.effort != "full"
        scope = brief, sizes_taken(job), self.reference
        with self._making_truth:
            if scope not in self._truths:
                truth = make_truth(job, self._given, self._settings.seed, brief)
                # If the reference crashes here, its own check meets the same fault and reports it.
                with suppress(RunnerError, RefusalError):
                    truth = with_outputs(truth, self.reference) if self.reference else truth
                self._truths[scope] = truth
            return self._truths[scope]
