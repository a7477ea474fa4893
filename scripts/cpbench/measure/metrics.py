"""What is timed: eSTREAM's metrics, a block cipher's blocks, and whole messages by size."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cpbench.model import Cipher, Job
from cpbench.runner.protocol import Runner, Workload

STREAM_BYTES = 4096
LEAD_IN_BYTES = 3 * STREAM_BYTES  # by now implementations use their code for long streams
AGILITY_BYTES = 256
AGILITY_MEMORY = 16 << 20
AGILITY_MAX_STATES = 65536
MESSAGE_LENGTHS = (16, 64, 256, 1024, 4096, 16384, 32768)
IMIX = {40: 7, 576: 4, 1500: 1}  # packets of each length

# Aoki and Lipmaa's number. An exact count has no noise to average out, and is slow to take.
TIMED_BLOCKS, COUNTED_BLOCKS = 8000, 256

# The arena while timing. Both buffers start on a page, and the pool of keys and IVs fits any L1.
_INPUT, _OUTPUT, _POOL = 0, 1 << 17, range(1 << 18, (1 << 18) + (1 << 14))


@dataclass(frozen=True)
class Metric:
    name: str
    workload: Workload
    length: int | None  # of the text in one call
    rank: int  # when quiet moments are scarce, the lowest get them
    blocks: int | None = None  # for a figure per block; otherwise it is per byte, or per call
    decrypting: bool = False

    @property
    def divisor(self) -> int:
        return self.blocks or self.length or 1

    @property
    def call_bytes(self) -> int:
        """A call without text counts as a block."""
        return self.length or 16

    @property
    def lead_in(self) -> int:
        """How many calls come before those that are measured."""
        return -(-LEAD_IN_BYTES // self.call_bytes) if self.workload == Workload.STREAM else 1

    def unit(self, cost: str) -> str:
        return f"{cost}/byte" if self.length and not self.blocks else cost


def metrics(job: Job, messages: Sequence[int] = ()) -> list[Metric]:
    """The long stream comes first."""
    cipher, target = job.cipher, job.target

    def whole_blocks(length: int) -> int:
        return length + -length % job.call_bytes

    found = [Metric("stream", Workload.STREAM, whole_blocks(STREAM_BYTES), 0)]
    if cipher.kind == "block":
        found += _block_metrics(cipher, COUNTED_BLOCKS if target.emulated else TIMED_BLOCKS)
        if not target.emulated:  # in order, a block's latency is its cost
            found.append(Metric("block_latency", Workload.CHAIN, cipher.block_bytes, 1, blocks=1))
        messages = sorted(set(map(whole_blocks, messages)))
    else:
        found += (Metric(f"packet{n}", Workload.PACKET, n, 0 if n == 576 else 1) for n in IMIX)
        found += [
            Metric("key_setup", Workload.KEY, None, 1),
            Metric("iv_setup", Workload.IV, None, 1),
        ]
    found += (Metric("message", Workload.MESSAGE, length, 4) for length in messages)
    if not target.emulated:  # the emulators have no caches for it to test
        found.append(Metric("agility", Workload.AGILITY, whole_blocks(AGILITY_BYTES), 5))
    if job.one_shot:  # it has no setup of its own, and no state to keep
        return [metric for metric in found if metric.length and metric.workload != Workload.AGILITY]
    return found


def _block_metrics(cipher: Cipher, blocks: int) -> Iterator[Metric]:
    length = blocks * cipher.block_bytes
    yield Metric("encrypt_block", Workload.STREAM, length, 1, blocks)
    yield Metric("decrypt_block", Workload.STREAM, length, 1, blocks, decrypting=True)
    yield Metric("key_setup", Workload.KEY, None, 1)
    yield Metric("decrypt_key_setup", Workload.KEY, None, 1, decrypting=True)


def prepare(runner: Runner, cipher: Cipher, seed: int) -> None:
    """Gives the runner's timed loops their buffers, and random text."""
    longest = _OUTPUT if cipher.kind == "block" else max(MESSAGE_LENGTHS)
    runner.write(_INPUT, random.Random(seed).randbytes(longest))
    runner.set_workload(_OUTPUT, _INPUT, _POOL, cipher.key_bytes, cipher.iv_bytes)


def agility_states(state_size: int) -> int:
    return min(max(AGILITY_MEMORY // max(state_size, 1), 1), AGILITY_MAX_STATES)
