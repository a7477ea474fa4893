"""Times batches of many streams on a device, by the host's wall clock."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import median

from msgspec.structs import replace

from cpbench.backends.device.batch import Batch
from cpbench.build.plan import Build
from cpbench.measure.figures import rounded
from cpbench.outcome import Device
from cpbench.result.schema import WITH_TRANSFERS, Figure
from cpbench.runner.launch import launch
from cpbench.settings import Settings

BATCH_STREAM_BYTES = 1 << 16
NO_PROBE = "no probe can watch a device"
REPORTED_CLOCK = "at the device's reported clock"

# Equal shares for the multiprocessors, and more text than a GPU's cache holds: 264 MB on an H100.
STREAMS_A_UNIT, MOST_STREAMS = 32, 8192

# An idle GPU takes a while to raise its clock. Against a sample, a launch's wait is negligible.
WARM_UP_NS, SAMPLE_NS = 100_000_000, 20_000_000
SAMPLES = {"quick": 3, "default": 7, "full": 31}


def time_batches(
    build: Build, device: Device, settings: Settings, checked: bool
) -> Iterator[Figure]:
    """The output of the last timed pass is `checked` in full, unless it is known to be wrong."""
    chance = random.Random(f"{settings.seed} batches")
    streams = min(STREAMS_A_UNIT * max(device.units, 1), MOST_STREAMS)
    with launch(build) as runner:
        batch = Batch(runner, streams, BATCH_STREAM_BYTES // build.job.cipher.block_bytes)
        for decrypting, transfers in product((False, True)[: 1 + runner.decrypts], (False, True)):
            batch.fill(chance.getrandbits(32), decrypting, transfers)
            passes = _warm_up(batch)
            samples = [batch.run(passes) for _ in range(SAMPLES[settings.effort])]
            if checked:
                batch.check()
            length = passes * streams * BATCH_STREAM_BYTES
            ns_a_byte = [max(ns, 1) / length for ns in samples]
            yield from _figures(ns_a_byte, decrypting, transfers, device.megahertz)


def _figures(
    ns_a_byte: Sequence[float], decrypting: bool, transfers: bool, megahertz: int
) -> Iterator[Figure]:
    """Yields the median and the range. The cycles are time, at a clock that was not measured."""
    metric = "decrypt_stream" if decrypting else "stream"
    scope = [WITH_TRANSFERS] if transfers else []

    def figure(metric: str, unit: str, values: list[float], scope: list[str]) -> Figure:
        value, low, high = map(rounded, (median(values), min(values), max(values)))
        return replace(
            Figure(metric, value, low, high, unit, "timed", "noisy", NO_PROBE),
            scope=", ".join(scope) or None,
            length=BATCH_STREAM_BYTES,
            samples=len(values),
            launches=1,
        )

    yield figure(f"{metric}_rate", "Gbit/s", [8 / ns for ns in ns_a_byte], scope)
    if ghz := megahertz / 1000:
        cycles = [ghz * ns for ns in ns_a_byte]
        yield replace(figure(metric, "cycles/byte", cycles, [*scope, REPORTED_CLOCK]), core_ghz=ghz)


def _warm_up(batch: Batch) -> int:
    """Returns how many passes make a sample."""
    passes, spent = 1, 0
    while True:
        ns = batch.run(passes)
        spent += ns
        if ns < SAMPLE_NS:
            passes *= 2
        elif spent >= WARM_UP_NS:
            return passes
