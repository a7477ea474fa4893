"""Runs all checks of output and memory on one build, and stops at the first that fails."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

from cpbench.build.plan import Build
from cpbench.catalog.job import Job
from cpbench.outcome import Verdict
from cpbench.runner.launch import launch
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError, Runner
from cpbench.vectors.vector import Vector, xor_digest
from cpbench.verify.cases import Case
from cpbench.verify.encrypt import call_by_call, compare, encrypt, encrypt_plainly
from cpbench.verify.reference import Reference
from cpbench.verify.shrink import explain
from cpbench.verify.suite import INTERLEAVED

TAIL_BYTES = 1024
OVERFLOW = "overflowed its stack"

Expected = tuple[Case, bytes]
Checks = dict[str, int]  # how many passed, by name


def verify(build: Build, reference: Reference, past_4_gib: bool = False) -> Verdict:
    """Without `ref`'s outputs, the cases show only that an implementation agrees with itself."""
    job = build.job
    if reason := build.backend.misfit(build) or _unfeedable(job):
        return Verdict("skipped", reason)
    try:
        checks = _replayed(build, reference)
        with launch(build) as runner:
            checks = checks or _check_on_one_state(build, runner, reference)
            checks |= build.backend.check(build, runner, reference, past_4_gib)
            runner.quit()
        pairs = _check_pairs(build, reference)
    except RefusalError as refusal:
        return Verdict("skipped", str(refusal))
    except RunnerError as error:
        if job.may_outgrow_stack and OVERFLOW in str(error):
            return Verdict("skipped", f"does not fit: {str(error).partition(' [')[0]}")
        return Verdict("failed", str(error))

    in_its_sizes = sum(job.takes(len(vector.key), len(vector.iv)) for vector in reference.vectors)
    left_out = {
        "vectors": reference.vectors_left_out + in_its_sizes - checks["vectors"],
        "two_states": sum(case.check == INTERLEAVED for case in reference.cases) // 2 * (not pairs),
    }
    return Verdict(
        "verified" if checks["vectors"] or reference.outputs else "unverified",
        library=runner.library or None,
        checks={kind: n for kind, n in (checks | {"two_states": pairs}).items() if n},
        left_out={kind: n for kind, n in left_out.items() if n},
        warnings=sorted(runner.warnings),
    )


def with_outputs(reference: Reference, ref: Build) -> Reference:
    with launch(ref) as runner:
        return replace(reference, outputs=encrypt_plainly(runner, reference.cases), transcripts={})


def _unfeedable(job: Job) -> str | None:
    if (excess := job.call_bytes - job.target.piece_bytes) > 0:
        return f"does not fit: its block exceeds this target's buffers by {excess} bytes"
    return None


def _shape(runner: Runner, job: Job) -> object:
    """Returns all that decides which requests the checks make."""
    return runner.arena_bytes, runner.piece, runner.abilities, job.call_bytes, job.one_shot


def _replayed(build: Build, reference: Reference) -> Checks | None:
    """The fast way to pass: the same replies as a runner that has passed, to the same requests."""
    if not reference.outputs:
        return None
    with launch(build) as runner:
        transcript, checks = reference.transcripts.get(_shape(runner, build.job), (None, {}))
        return dict(checks) if transcript and runner.repeats(transcript) else None


def _check_on_one_state(build: Build, runner: Runner, reference: Reference) -> Checks:
    job = build.job
    expected_cases = [
        pair for pair in expectations(job, runner, reference) if pair[0].check != INTERLEAVED
    ]
    vectors = [v for v in reference.vectors if not job.one_shot or len(v.text) <= runner.piece]
    transcript = runner.process.record()
    for place, (case, expected) in enumerate(expected_cases):
        try:
            compare(encrypt(runner, case), expected)
        except RunnerError as error:
            raise RunnerError(_explained(build, expected_cases[: place + 1], str(error))) from None
    for vector in vectors:
        _check_vector(runner, vector)
    if not runner.state_is_fenced():
        raise RunnerError("wrote past the end of its state; is state_bytes too small?")
    runner.process.stop_recording()

    checks = Counter(vectors=len(vectors))
    checks["against_ref" if reference.outputs else "against_itself"] = len(expected_cases)
    if reference.outputs and not runner.warnings:
        reference.transcripts[_shape(runner, job)] = transcript, dict(checks)
    return dict(checks)


def expectations(
    job: Job, runner: Runner, reference: Reference, only: str | None = None
) -> Iterator[Expected]:
    """Yields the cases and their outputs, within what the code's own interface allows."""
    for place, case in enumerate(reference.cases):
        if (case.decrypting and not runner.decrypts) or only not in (None, case.check):
            continue
        if job.one_shot:
            case = replace(case, cuts=()).shortened(runner.piece)
        elif case.cuts:
            case = replace(case, cuts=tuple(cut - cut % job.call_bytes for cut in case.cuts))
        expected = reference.outputs[place] if reference.outputs else _plain_output(runner, case)
        yield case, expected[: len(case.text)]
        if not case.cuts and not only and runner.takes_packet(len(case.iv), len(case.text)):
            yield replace(case, as_packet=True, keeps_key=True), expected[: len(case.text)]


def _plain_output(runner: Runner, case: Case) -> bytes:
    """Encrypts a longer text, out of place and anew, so that a tail's fault does not repeat."""
    text = case.text + bytes(min(TAIL_BYTES, max(runner.piece - len(case.text), 0)) * bool(case.iv))
    plain = Case(case.check, case.key, case.iv, text, decrypting=case.decrypting)
    with during(plain):
        return encrypt(runner, plain)


def _explained(build: Build, run: Sequence[Expected], problem: str) -> str:
    """The last of `run` has failed."""
    failed, expected = run[-1]

    def attempt(cases: Sequence[Case]) -> str | None:
        try:
            with launch(build) as runner:
                outputs = [encrypt(runner, case) for case in cases]
                compare(outputs[-1], expected[: len(outputs[-1])])
        except RunnerError as error:
            return str(error)
        return None

    cipher = build.job.cipher
    unit = cipher.kind.unit(cipher)
    return explain(attempt, [case for case, _ in run[:-1]], failed, problem, unit)


def _check_vector(runner: Runner, vector: Vector) -> None:
    case = Case(vector.name, vector.key, vector.iv, vector.text)
    with during(case):
        output = encrypt(runner, case)
        for offset, expected in vector.expected:
            compare(output[offset : offset + len(expected)], expected, offset)
        if vector.digest is not None and xor_digest(output) != vector.digest:
            raise RunnerError("gave a wrong xor-digest")
    if runner.decrypts:
        with during(back := replace(case, text=output, decrypting=True)):
            compare(encrypt(runner, back), vector.text)


def _check_pairs(build: Build, reference: Reference) -> int:
    """Returns how many passed: none, on a part with no room for a second state."""
    try:
        with launch(build) as runner:
            cases = list(expectations(build.job, runner, reference, INTERLEAVED))
            for pair in zip(cases[::2], cases[1::2], strict=True):
                _check_pair(runner, pair)
            return len(cases) // 2
    except (RunnerError, RefusalError) as error:
        if isinstance(error, RefusalError) or OVERFLOW in str(error):
            return 0
        raise


def _check_pair(runner: Runner, pair: tuple[Expected, Expected]) -> None:
    def turns(case: Case) -> Iterator[bytes]:
        calls = call_by_call(runner, case)
        while True:
            runner.swap_states()
            if (output := next(calls, None)) is None:
                return
            yield output

    cases = [case for case, _ in pair]
    with during(cases[0], f"; in turn with {cases[1]}"):
        outputs = zip(*zip_longest(*map(turns, cases), fillvalue=b""), strict=True)
        for pieces, (_, expected) in zip(outputs, pair, strict=True):
            compare(b"".join(pieces), expected)


@contextmanager
def during(case: Case, more: str = "") -> Iterator[None]:
    """Adds the case to the message of a failure."""
    try:
        yield
    except RunnerError as error:
        raise RunnerError(f"{error} [{case.check}: {case}{more}]") from None
