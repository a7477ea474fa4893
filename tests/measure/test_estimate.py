"""From readings to one figure, on made-up samples whose true cost is known."""

import random
from dataclasses import replace

import pytest

from cpbench.measure.estimate import SampleFilter, estimate
from cpbench.measure.monitor import fitted_clock
from cpbench.measure.samples import Clock, convert
from cpbench.runner.protocol import Reading
from samples import TSC, spread, turn

# 3000 cycles of work on a 3 GHz core of width 5, by a 2 GHz timer that takes 50 ticks to read.
TICKS = Reading(6050, 1650, 2050, 1650, 6050, 50, 2050, 50)
CYCLES = Reading(9400, 2800, 3400, 2800, 9400, 400, 2050, 50)


def converted(basis, *readings):
    return convert(readings, Clock(basis, TSC, 30, 100, 10e-6), 10)


def figure(turns, periodic=False, **how):
    return estimate(spread(turns, **how), SampleFilter(5.0, 32, periodic))


@pytest.mark.parametrize(
    ("basis", "reading", "cost", "width"),
    [("calibrated", TICKS, 300, 5), ("counter", CYCLES, 300, 5), ("timed", TICKS, 100, 0)],
)
def test_each_basis_gives_the_cost_of_a_call_without_overhead(basis, reading, cost, width):
    found = converted(basis, reading)
    assert (found.costs[0], found.nanoseconds[0], found.widths[0]) == (cost, 100, width)


def test_an_interrupt_in_one_empty_span_does_not_move_the_overhead():
    assert set(converted("calibrated", *[TICKS] * 19, TICKS._replace(empty=9000)).costs) == {300}


@pytest.mark.parametrize(
    "change",
    [
        {"latency_after": 6110},
        {"throughput_before": 3000},
        {"throughput_after": 3000},
        {"latency_before": 6600, "latency_after": 6600},
    ],
    ids=["clock moved", "shared before", "shared after", "both latency probes held up"],
)
def test_a_sample_must_pass_every_probe(change):
    assert converted("calibrated", TICKS, TICKS._replace(**change)).quiet(5) == [0]


def test_a_few_false_fast_probes_do_not_move_the_plateau():
    assert turn(1, [5.0] * 50 + [6.5] * 10).plateau() == 5
    assert turn(1, [2.5 + i / 24 for i in range(60)]).plateau() is None


def test_agreeing_turns_are_quiet():
    found = figure([turn(cost) for cost in (999, 1000, 1001) * 3] + [turn(1900, 2.5)] * 20)
    assert (found.samples, found.processes, found.doubt) == (288, 5, None)
    assert (found.low, found.value, found.high) == pytest.approx((995, 1000, 1005))


@pytest.mark.parametrize(
    ("turns", "how"), [(7, {"a_second": 1}), (12, {"processes": 3}), (12, {"a_second": 6})]
)
def test_too_few_turns_processes_or_seconds_are_noisy(turns, how):
    assert "too few" in figure([turn(100)] * turns, **how).doubt
    assert figure([turn(100)] * 12).doubt is None


def test_a_few_quiet_samples_amid_shared_ones_do_not_count():
    assert figure([turn(100, [5.0, 2.5, 2.5, 2.5] * 8)] * 30).samples == 0


def test_the_figure_is_the_fastest_speed_and_its_interval_holds_the_slower():
    found = figure([turn(100), turn(107), turn(107)] * 9)
    assert (found.value, found.high, found.doubt) == (pytest.approx(100), pytest.approx(107), None)


def test_a_fastest_speed_that_is_rare_is_noisy():
    found = figure([turn(100), *[turn(107)] * 5] * 9)
    assert "several speeds" in found.doubt
    assert found.low < 100 and found.high == pytest.approx(107)


def test_one_fluke_at_either_end_moves_nothing():
    found = figure([turn(90), turn(300), *[turn(100)] * 10])
    assert (found.low, found.value, found.high) == pytest.approx((99.5, 100, 100.5))
    assert found.doubt is None


@pytest.mark.parametrize(("periodic", "heavy"), [(False, 130), (True, 3300)])
@pytest.mark.parametrize("seed", range(5))
def test_slow_samples_count_only_if_they_come_back_at_the_same_place(periodic, heavy, seed):
    chance = random.Random(seed)
    true = [heavy if position % 16 == 5 else 100 for position in range(32)]

    def disturbed():
        costs = [cost * chance.choice((1,) * 9 + (1.3,)) for cost in true]
        return turn(costs, [chance.choice((5.0, 5.0, 2.5)) for _ in costs])

    found = figure([disturbed() for _ in range(16)], periodic)
    assert (found.value, found.doubt) == (pytest.approx(sum(true) / 32), None)


def test_periodic_work_that_never_met_a_quiet_core_is_noisy_but_not_lost():
    costs, widths = [100] * 31 + [3300], [5.0] * 31 + [2.5]
    found = figure([turn(costs, 2.5)] * 3 + [turn(costs, widths)] * 12, periodic=True)
    assert found.value == pytest.approx(200) and "too few" in found.doubt


def test_one_interrupted_sample_does_not_spoil_a_lone_turn():
    assert figure([turn([100] * 31 + [90000], 2.5)]).value == pytest.approx(100)


def test_only_a_calibrated_coarse_timer_needs_longer_probes():
    coarse = replace(TSC, hertz=24_000_000)
    fine, slow = fitted_clock("calibrated", TSC), fitted_clock("calibrated", coarse)
    assert slow.latency_loops > 4 * fine.latency_loops
    assert slow.throughput_loops > 4 * fine.throughput_loops
    assert slow.sample_seconds * coarse.hertz >= 999
    assert fitted_clock("counter", coarse).latency_loops == fine.latency_loops
