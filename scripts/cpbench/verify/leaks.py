"""Whether an implementation's branches, addresses or cycles depend on its key or its text."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from cpbench.build.elf import program
from cpbench.build.plan import Build
from cpbench.discover.toolchain import NO_TRACER, sanitised
from cpbench.model import Job, Target
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError, Runner
from cpbench.runner.tally import first_different_block, first_different_call, tallied
from cpbench.runner.valgrind import ValgrindError, under_valgrind
from cpbench.vectors.sets import iv_before_carry

# A message's calls: a tail of each kind, and a stream that is long enough to change its code.
MESSAGES = ((1,), (15,), (16,), (40,), (127,), (576,), (4096,) * 4)
SHORT_MESSAGES = ((1,), (15,), (16,), (40,), (64, 64, 49))
SECRETS_A_MESSAGE = 4
SHORT_TRACE_BYTES = 50_000  # stepping is slow, so only such a trace is taken for every byte value


@dataclass(frozen=True)
class Finding:
    verdict: Literal["passed", "leaks", "unchecked"]
    detail: str


@dataclass(frozen=True)
class _Public:
    """What an attacker knows of a message."""

    iv: bytes
    calls: tuple[int, ...]
    decrypting: bool
    shift: int = 0


def find_leaks(build: Build, seed: int) -> Finding:
    target, chance = build.job.target, random.Random(f"{seed} leaks")
    if target.device:
        return Finding("unchecked", "its kernels run on a device, where nothing traces them")
    if target.qemu and not build.simulator:
        return Finding("unchecked", NO_TRACER)
    if target.emulated:
        return _by_comparing(build, chance)
    try:
        return _by_valgrind(build, chance)
    except ValgrindError as error:
        if not target.specifics.stepper or sanitised(target):
            return Finding("unchecked", str(error))
        try:
            return _by_comparing(build, chance)
        except (RunnerError, RefusalError) as other:
            return Finding("unchecked", f"{error}, and step by step it {other}")


def _by_valgrind(build: Build, chance: random.Random) -> Finding:
    with under_valgrind(build) as (runner, errors):
        for public in _messages(build.job, runner, chance):
            _encrypt(runner, build.job, public, chance.randbytes, mark=True)
        found = errors()
    if found:
        return Finding("leaks", f"{'; '.join(list(dict.fromkeys(found))[:3])} (valgrind)")
    hidden = ", on the code that the library picks for valgrind's CPU" * bool(
        build.job.impl.libraries
    )
    return Finding("passed", f"valgrind, with the key and the text undefined{hidden}")


def _by_comparing(build: Build, chance: random.Random) -> Finding:
    job, secrets = build.job, 0
    with tallied(build) as tally:
        for place, public in enumerate(_messages(job, tally.runner, chance)):
            # Once unseen, so that every secret meets the same history and the same linked code.
            _encrypt(tally.runner, job, public, chance.randbytes)
            quick = len(tally.take()) < SHORT_TRACE_BYTES or job.target.emulated
            first = None
            for secret in _secrets(chance, every_byte=place == 0 and quick):
                _encrypt(tally.runner, job, public, secret)
                records, secrets = tally.take(), secrets + 1
                first = first or records
                if records != first:
                    return Finding("leaks", _where(build, first, records))
    what, method = _compared(job.target)
    return Finding("passed", f"equal {what} under {method}, over {secrets} keys and texts")


def _compared(target: Target) -> tuple[str, str]:
    """What a tally holds, and who writes it."""
    if target.machine:
        return "cycles and traces", f"the {target.machine.basis} machine"
    if target.simavr:
        return "cycles", "simavr"
    return "branch and address traces", "Unicorn" if target.qemu else "single-stepping"


def _secrets(chance: random.Random, every_byte: bool) -> Iterator[Callable[[int], bytes]]:
    """Each makes a key or a text of a given length."""
    for byte in range(256) if every_byte else (0, 255):
        yield bytes([byte]).__mul__
    yield from [chance.randbytes] * SECRETS_A_MESSAGE


def _messages(job: Job, runner: Runner, chance: random.Random) -> Iterator[_Public]:
    cipher = job.cipher
    unit = cipher.block_bytes if cipher.kind == "block" else 1
    for decrypting in (False, True)[: 1 + runner.decrypts]:
        for lengths in SHORT_MESSAGES if job.target.simavr else MESSAGES:
            calls = [min(n + -n % job.call_bytes, runner.piece) for n in lengths[:-1]]
            calls.append(min(lengths[-1] + -lengths[-1] % unit, runner.piece))
            iv = chance.randbytes(cipher.iv_bytes)
            if cipher.counter:
                iv = iv_before_carry(iv, cipher.counter, cipher.counter.bytes, 2)
            for shift in (0, 1) if len(lengths) == 1 else (0,):
                yield _Public(iv, tuple(calls[-1:] if job.one_shot else calls), decrypting, shift)


def _encrypt(
    runner: Runner, job: Job, public: _Public, secret: Callable[[int], bytes], mark: bool = False
) -> None:
    start, out = public.shift, runner.arena_bytes // 2 + public.shift

    def hide(length: int) -> None:
        runner.write(start, secret(length))
        if mark:
            runner.mark_undefined(start, length)

    runner.set_direction(public.decrypting)
    hide(job.cipher.key_bytes)
    runner.set_key(start, job.cipher.key_bytes)
    if public.iv:
        runner.write(out, public.iv)
        runner.set_iv(out, len(public.iv))
    for length in public.calls:
        hide(length)
        runner.process_text(out, start, length)
    if runner.takes_packet(len(public.iv), length):
        runner.write(iv := runner.arena_bytes // 2 - len(public.iv), public.iv)
        runner.packet(iv, len(public.iv), out, start, length)


def _where(build: Build, first: bytes, other: bytes) -> str:
    target = build.job.target
    what, method = _compared(target)
    if target.simavr or target.machine:
        calls = ("set_key", *(["set_iv"] if build.job.cipher.iv_bits else []), "process")
        call = calls[min(first_different_call(first, other, target), len(calls) - 1)]
        return f"the {what} of {call} depend on a secret ({method})"
    block, is_address = first_different_block(first, other)
    functions = ((at & ~1, name) for name, at in program(build.runner).symbols.items())
    at, name = max(f for f in functions if f[0] <= block and f[1][:1] not in ("$", ".", ""))
    what = "an address" if is_address else "a branch"
    return f"{what} depends on a secret in {name}, in the block at +{block - at:#x} ({method})"
