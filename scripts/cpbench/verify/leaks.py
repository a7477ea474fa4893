"""The messages and secrets with which a backend looks for leaks of the key or the text."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from cpbench.catalog.job import Job
from cpbench.runner.protocol import Runner

# A message's calls: a tail of each kind, and a stream that is long enough to change its code.
MESSAGES = ((1,), (15,), (16,), (40,), (127,), (576,), (4096,) * 4)
SECRETS_A_MESSAGE = 4

Lengths = Sequence[tuple[int, ...]]
Secret = Callable[[int], bytes]  # makes a key or a text of that length


@dataclass(frozen=True)
class Public:
    """What an attacker knows of a message."""

    iv: bytes
    calls: tuple[int, ...]
    decrypting: bool
    shift: int = 0


def secrets(chance: random.Random, every_byte: bool) -> Iterator[Secret]:
    for byte in range(256) if every_byte else (0, 255):
        yield bytes([byte]).__mul__
    yield from [chance.randbytes] * SECRETS_A_MESSAGE


def messages(
    job: Job, runner: Runner, chance: random.Random, calls_of: Lengths = MESSAGES
) -> Iterator[Public]:
    cipher = job.cipher
    unit = cipher.kind.unit(cipher)
    for decrypting in (False, True)[: 1 + runner.decrypts]:
        for lengths in calls_of:
            calls = [min(n + -n % job.call_bytes, runner.piece) for n in lengths[:-1]]
            calls.append(min(lengths[-1] + -lengths[-1] % unit, runner.piece))
            iv = chance.randbytes(cipher.iv_bytes)
            if cipher.counter:
                iv = cipher.counter.before_carry(iv, cipher.counter.bytes, 2)
            for shift in (0, 1) if len(lengths) == 1 else (0,):
                yield Public(iv, tuple(calls[-1:] if job.one_shot else calls), decrypting, shift)


def encrypt_secret(
    runner: Runner, job: Job, public: Public, secret: Secret, mark: bool = False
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
