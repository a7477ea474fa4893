"""Runs all checks of output and memory on one build, and stops at the first that fails."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from cpbench.build.fit import misfit
from cpbench.build.plan import Build
from cpbench.model import Job, Status
from cpbench.runner.launch import launch, tracer_command
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError, Runner
from cpbench.vectors.estream import Vector, xor_digest
from cpbench.verify.batches import check_batches
from cpbench.verify.cases import Case
from cpbench.verify.encrypt import call_by_call, compare, encrypt, encrypt_plainly
from cpbench.verify.long_call import check_long_calls
from cpbench.verify.shrink import explain
from cpbench.verify.suite import INTERLEAVED, MISALIGNED
from cpbench.verify.truth import Truth

TAIL_BYTES = 1024
TRACED_BYTES = 144
OVERFLOW = "overflowed its stack"

Expected = tuple[Case, bytes]


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str | None = None
    library: str | None = None
    checks: Mapping[str, int] = field(default_factory=dict)  # how many of each kind it passed
    left_out: Mapping[str, int] = field(default_factory=dict)
    warnings: Sequence[str] = ()


def verify(build: Build, truth: Truth, past_4_gib: bool = False) -> Verdict:
    """Without `ref`'s outputs, the cases show only that an implementation agrees with itself."""
    job = build.job
    if reason := misfit(build) or _unfeedable(job):
        return Verdict("skipped", reason)
    try:
        checks = _replayed(build, truth)
        with launch(build) as runner:
            checks = checks or _check_on_one_state(build, runner, truth)
            if not job.target.emulated:
                checks["long_calls"] = check_long_calls(runner, job, past_4_gib)
            if job.target.device:
                checks["batches"] = check_batches(runner)
            runner.quit()
        pairs = _check_pairs(build, truth)
        if job.target.qemu and job.target.qemu.aligned_only:
            _check_alignment(build, truth)
    except RefusalError as refusal:
        return Verdict("skipped", str(refusal))
    except RunnerError as error:
        if job.may_outgrow_stack and OVERFLOW in str(error):
            return Verdict("skipped", f"does not fit: {str(error).partition(' [')[0]}")
        return Verdict("failed", str(error))

    in_its_sizes = sum(job.takes(len(vector.key), len(vector.iv)) for vector in truth.vectors)
    left_out = {
        "vectors": truth.vectors_left_out + in_its_sizes - checks["vectors"],
        "two_states": sum(case.check == INTERLEAVED for case in truth.cases) // 2 * (not pairs),
    }
    return Verdict(
        "verified" if checks["vectors"] or truth.outputs else "unverified",
        library=runner.library or None,
        checks={kind: n for kind, n in (checks | {"two_states": pairs}).items() if n},
        left_out={kind: n for kind, n in left_out.items() if n},
        warnings=sorted(runner.warnings),
    )


def with_outputs(truth: Truth, reference: Build) -> Truth:
    with launch(reference) as runner:
        return replace(truth, outputs=encrypt_plainly(runner, truth.cases), tapes={})


def _unfeedable(job: Job) -> str | None:
    if (excess := job.call_bytes - job.target.piece_bytes) > 0:
        return f"does not fit: its block exceeds this target's buffers by {excess} bytes"
    return None


def _shape(runner: Runner, job: Job) -> object:
    """All that decides which requests the checks make."""
    return runner.arena_bytes, runner.piece, runner.abilities, job.call_bytes, job.one_shot


def _replayed(build: Build, truth: Truth) -> dict[str, int] | None:
    """The fast way to pass: the same replies as a runner that has passed, to the same requests."""
    if not truth.outputs:
        return None
    with launch(build) as runner:
        tape, checks = truth.tapes.get(_shape(runner, build.job), (None, {}))
        return dict(checks) if tape and runner.repeats(tape) else None


def _check_on_one_state(build: Build, runner: Runner, truth: Truth) -> dict[str, int]:
    job = build.job
    expectations = [
        pair for pair in _expectations(job, runner, truth) if pair[0].check != INTERLEAVED
    ]
    vectors = [v for v in truth.vectors if not job.one_shot or len(v.text) <= runner.piece]
    tape = runner.process.record()
    for place, (case, expected) in enumerate(expectations):
        try:
            compare(encrypt(runner, case), expected)
        except RunnerError as error:
            raise RunnerError(_explained(build, expectations[: place + 1], str(error))) from None
    for vector in vectors:
        _check_vector(runner, vector)
    if not runner.state_is_fenced():
        raise RunnerError("wrote past the end of its state; is state_bytes too small?")
    runner.process.stop_recording()

    checks = Counter(vectors=len(vectors))
    checks["against_ref" if truth.outputs else "against_itself"] = len(expectations)
    if truth.outputs and not runner.warnings:
        truth.tapes[_shape(runner, job)] = tape, dict(checks)
    return dict(checks)


def _expectations(
    job: Job, runner: Runner, truth: Truth, only: str | None = None
) -> Iterator[Expected]:
    """The cases, within what the implementation's own interface allows."""
    for place, case in enumerate(truth.cases):
        if (case.decrypting and not runner.decrypts) or only not in (None, case.check):
            continue
        if job.one_shot:
            case = replace(case, cuts=()).shortened(runner.piece)
        elif case.cuts:
            case = replace(case, cuts=tuple(cut - cut % job.call_bytes for cut in case.cuts))
        expected = truth.outputs[place] if truth.outputs else _plain_output(runner, case)
        yield case, expected[: len(case.text)]
        if not case.cuts and not only and runner.takes_packet(len(case.iv), len(case.text)):
            yield replace(case, as_packet=True, keeps_key=True), expected[: len(case.text)]


def _plain_output(runner: Runner, case: Case) -> bytes:
    """Out of place, with a new key, and longer, so that a fault in a tail does not repeat."""
    text = case.text + bytes(min(TAIL_BYTES, max(runner.piece - len(case.text), 0)) * bool(case.iv))
    plain = Case(case.check, case.key, case.iv, text, decrypting=case.decrypting)
    with _during(plain):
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
    unit = cipher.block_bytes if cipher.kind == "block" else 1
    return explain(attempt, [case for case, _ in run[:-1]], failed, problem, unit)


def _check_vector(runner: Runner, vector: Vector) -> None:
    case = Case(vector.name, vector.key, vector.iv, vector.text)
    with _during(case):
        output = encrypt(runner, case)
        for offset, expected in vector.expected:
            compare(output[offset : offset + len(expected)], expected, offset)
        if vector.digest is not None and xor_digest(output) != vector.digest:
            raise RunnerError("gave a wrong xor-digest")
    if runner.decrypts:
        with _during(back := replace(case, text=output, decrypting=True)):
            compare(encrypt(runner, back), vector.text)


def _check_alignment(build: Build, truth: Truth) -> None:
    """QEMU lets an unaligned access succeed, so the cases that would cause one run again.

    The tracer is slow, so the longer cases run only where a buffer is off by one byte.
    """
    with launch(build, tracer_command(build)) as runner:
        for case, _ in _expectations(build.job, runner, truth, MISALIGNED):
            if len(case.text) <= TRACED_BYTES or 1 in (case.layout.in_shift, case.layout.out_shift):
                with _during(case):
                    encrypt(runner, case)


def _check_pairs(build: Build, truth: Truth) -> int:
    """Returns how many passed: none, on a part with no room for a second state."""
    try:
        with launch(build) as runner:
            cases = list(_expectations(build.job, runner, truth, INTERLEAVED))
            for pair in zip(cases[::2], cases[1::2], strict=True):
                _check_pair(runner, pair)
            return len(cases) // 2
    except (RunnerError, RefusalError) as error:
        if isinstance(error, RefusalError) or (build.job.target.simavr and OVERFLOW in str(error)):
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
    with _during(cases[0], f"; in turn with {cases[1]}"):
        outputs = zip(*zip_longest(*map(turns, cases), fillvalue=b""), strict=True)
        for pieces, (_, expected) in zip(outputs, pair, strict=True):
            compare(b"".join(pieces), expected)


@contextmanager
def _during(case: Case, more: str = "") -> Iterator[None]:
    try:
        yield
    except RunnerError as error:
        raise RunnerError(f"{error} [{case.check}: {case}{more}]") from None
