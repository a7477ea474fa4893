"""Verifies jobs cipher by cipher, since what a cipher is held to takes tens of megabytes."""

from collections.abc import Iterator, Sequence
from functools import partial

from cpbench.cache import Cache
from cpbench.console import progress, say
from cpbench.grouping import grouped
from cpbench.outcome import INTERRUPTED, Outcome, Verdict
from cpbench.parallel import each_done
from cpbench.settings import Settings
from cpbench.verify.verifier import Verifier


class Verification:
    """A cipher's `ref` must be verified before its other jobs, or with them."""

    def __init__(self, outcomes: Sequence[Outcome], settings: Settings, cache: Cache) -> None:
        self._references = {o.job.cipher.name: o for o in outcomes if o.job.is_reference}
        self._settings, self._cache = settings, cache
        self._latest: dict[str, Verifier] = {}  # the next call may go on with the same cipher

    def verify(self, outcomes: Sequence[Outcome]) -> None:
        waiting = [outcome for outcome in outcomes if outcome.attempts]
        waiting.sort(
            key=lambda outcome: not outcome.job.target.brief_checks
        )  # the slowest start first
        done = set()
        with progress("verify") as report:
            for name, group in grouped(waiting, lambda o: o.job.cipher.name).items():
                if name not in self._latest:
                    self._latest = {
                        name: Verifier(group[-1].job.cipher, self._settings, self._cache)
                    }
                reference, verifier = self._references.get(name), self._latest[name]
                for outcome in _verify_cipher(group, reference, verifier):
                    done.add(outcome)
                    report(len(done) / len(waiting), outcome.job.title)


def _verify_cipher(
    group: Sequence[Outcome], reference: Outcome | None, verifier: Verifier
) -> Iterator[Outcome]:
    """The others do not wait for the verdict on `ref`, and so start again if it fails."""
    check = partial(_check, verifier)
    if reference and reference.built and (reference in group or reference.sound):
        verifier.ref = reference.built[0].build
    yield from each_done(check, group)
    if reference and reference in group and not reference.sound:
        verifier.ref = None
        yield from each_done(check, [outcome for outcome in group if outcome is not reference])
        say(f"{reference.job.cipher.name} has no working ref, so only vectors are compared with")


def _check(verifier: Verifier, outcome: Outcome) -> None:
    for attempt in outcome.built:
        attempt.verdict, attempt.leaks = INTERRUPTED, None
    for attempt in outcome.built:
        if outcome.verdict.status == "failed":  # a hang is waited for only once
            attempt.verdict = Verdict("skipped", "another compiler line has failed")
            continue
        first_line = attempt is outcome.built[0]
        checked = verifier.check(attempt.build, outcome.asked, first_line, outcome.device)
        attempt.verdict, attempt.leaks = checked.verdict, checked.leaks
        attempt.remembered = checked.remembered
