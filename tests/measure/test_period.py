"""Work on every nth call, with a fake runner that costs 8 cycles a byte and 3 more in bursts."""

import random
from types import SimpleNamespace

import pytest

from cpbench.catalog.load import load_catalog
from cpbench.catalog.selection import select
from cpbench.measure.cells import Cell, Subject
from cpbench.measure.figures import exact_figures, timed_figures
from cpbench.measure.metrics import Count, metrics
from cpbench.measure.period import find_span
from cpbench.measure.schedule import Schedule
from samples import FakeRunner

(JOB,) = select(load_catalog(), ["aes128-ctr/ref"], ["native"])
METRICS = {metric.name: metric for metric in metrics(JOB)}


def every(period, phase=0):
    return lambda before, after: (
        3 * period * ((after + phase) // period - (before + phase) // period)
    )


def disturbed(seed):
    """A tenth of all samples are slow, and one in 200 is interrupted for long."""
    chance = random.Random(seed)
    return lambda: chance.choices((1, 1.4, 50), (180, 19, 1))[0]


def timed(runner, monitoring, *names):
    cells = [Cell(METRICS[name]) for name in names]
    cells[0].span = find_span(runner, cells[0].metric, 1)
    subject, monitor = Subject(SimpleNamespace(job=JOB), cells, 128), monitoring(runner)
    Schedule([subject], monitor, 1, lambda *_: None).run(60)
    return {figure.metric: figure for figure in timed_figures(subject, monitor, None)}


@pytest.mark.parametrize("name", ["stream", "packet576"])
@pytest.mark.parametrize(
    ("period", "phase"),
    [(8192, 0), (65536, 0), (100_000, 0), (700_000, 0), (1 << 20, (1 << 20) - 1)],
)
def test_periodic_work_is_in_the_figure(name, period, phase, monitoring):
    runner = FakeRunner(extra_cycles=every(period, phase), disturbance=disturbed(period))
    found = timed(runner, monitoring, name)[name]
    assert found.value == pytest.approx(11, rel=0.005)
    # The probes cannot vouch for a burst of millions of cycles on a virtual machine.
    assert found.quality == ("quiet" if period <= 100_000 else "noisy")


@pytest.mark.parametrize("seed", range(10))
def test_disturbances_are_not_taken_for_periodic_work(seed):
    assert find_span(FakeRunner(disturbance=disturbed(seed)), METRICS["stream"], 1) is None


def test_work_that_comes_only_once_is_left_out(monitoring):
    runner = FakeRunner(extra_cycles=lambda before, after: 200_000 * (before <= 20_000 < after))
    assert timed(runner, monitoring, "stream")["stream"].value == pytest.approx(8, rel=0.002)


def test_figures_that_cannot_hold_the_periodic_work_say_so(monitoring):
    found = timed(FakeRunner(extra_cycles=every(65536)), monitoring, "stream", "agility")
    assert "periodic work" in found["agility"].doubt
    counts = [Count(METRICS[name], "simulated", 4096) for name in ("stream", "key_setup")]
    scopes = [figure.scope for figure in exact_figures(counts, 4096, {"stream"})]
    assert scopes == ["too few calls to hold its periodic work", None]
