"""Batches of many streams on a device. The other end is framework/device/requests.c."""

from itertools import product

from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import Runner

# Streams, and blocks in each: fewer streams than queues; lengths that end within a team's step
# and just past its run; and more streams than a group has threads.
SHAPES = ((2, 1), (37, 17), (19, 257), (5, 4097), (530, 2))


class Batch:
    """Streams of one length, each with its own key, which stay in the runner."""

    def __init__(self, runner: Runner, streams: int, blocks: int) -> None:
        self._runner, self._streams = runner, streams
        self._doing = self._shape = f"a batch of {streams} streams of {blocks} blocks"
        runner.ask(b"B", self._doing, streams, blocks)

    def fill(self, seed: int, decrypting: bool, transfers: bool) -> None:
        """With new keys, IVs and text. Without `transfers` they go to the device now."""
        how = f"{'with' if transfers else 'without'} transfers{', decrypting' * decrypting}"
        self._doing = f"{self._shape}, {how}"
        self._runner.set_direction(decrypting)
        self._runner.ask(b"F", self._doing, seed, decrypting, transfers)

    def run(self, passes: int) -> int:
        """Returns the nanoseconds that they took."""
        _, (low, high) = self._runner.ask(b"R", self._doing, passes, numbers=2)
        return high << 32 | low

    def check(self) -> None:
        """Every byte of the last pass must be what that stream gives alone."""
        _, (stream, offset) = self._runner.ask(b"V", self._doing, numbers=2)
        if stream < self._streams:
            raise RunnerError(
                f"gave a wrong byte at offset {offset} of stream {stream} [{self._doing}]"
            )


def check_batches(runner: Runner) -> int:
    """Returns how many passed. Lone streams, which have passed already, say what is right."""
    passed = 0
    for streams, blocks in SHAPES:
        batch = Batch(runner, streams, blocks)
        for decrypting, transfers in product((False, True)[: 1 + runner.decrypts], (False, True)):
            batch.fill(passed, decrypting, transfers)
            batch.run(2)
            batch.check()
            passed += 1
    return passed
