"""The filtering, on raw readings from virtual machines whose cores were often shared.

scripts/tools/record.py makes a recording. Those of Ice Lake have a new process for each turn.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median

import pytest

from cpbench.measure.estimate import SampleFilter, estimate
from cpbench.measure.quiet import QuietWidth
from cpbench.measure.samples import Clock, convert
from cpbench.runner.protocol import Reading
from samples import ICE_LAKE, TSC, UNKNOWN_CORE, spread

BYTES = 4096
WIDTHS = {"icelake": 4.98, "zen3": 5.93}
CPUS = {"icelake": ICE_LAKE, "zen3": replace(ICE_LAKE, signature="AuthenticAMD 25 1")}
AESNI_FLOOR = 10 / 2 / 16  # ten rounds a block, and two a cycle on both cores
FILES = {file.stem: file for file in sorted(Path(__file__).with_name("recorded").iterdir())}

each_recording = pytest.mark.parametrize("name", FILES)
each_host = pytest.mark.parametrize("host", WIDTHS)


@cache
def recording(name):
    lines = (line.split() for line in FILES[name].read_text().splitlines() if line[0] != "#")
    (_, hertz, step, *loops), (_, calls), *samples = lines
    timer = replace(TSC, hertz=int(hertz), step=int(step))
    ticks = [[list(map(int, sample.split(","))) for sample in turn] for turn in samples]
    readings = [[Reading(*t, t[2], t[5]) for t in turn] for turn in ticks]
    return Clock("calibrated", timer, *map(int, loops), 10e-6), int(calls), readings


@cache
def turns(name):
    """With costs in cycles a byte."""
    clock, calls, readings = recording(name)
    return spread(convert(turn, clock, calls * BYTES) for turn in readings)


def width(name):
    return WIDTHS[name.partition("-")[0]]


def shared(name):
    return [turn for turn in turns(name) if not turn.quiet(width(name))]


def figure(name, chosen=None):
    return estimate(chosen or turns(name), SampleFilter(width(name), len(turns(name)[0].costs)))


def surveyed(cpu, folder, surveys):
    found = QuietWidth([cpu], folder / "history.json")
    for turn in surveys:
        found.observe(turn)
    return found


@each_host
def test_the_known_chain_costs_8_though_its_ticks_say_otherwise(host):
    found = figure(f"{host}-known-chain")
    assert (found.value, found.doubt) == (pytest.approx(8, rel=0.003), None)
    ticks = median(r.work for turn in recording(f"{host}-known-chain")[2] for r in turn) / BYTES
    assert ticks != pytest.approx(8, rel=0.1)


@each_recording
def test_it_settles_and_disjoint_halves_agree(name):
    whole, taken = figure(name), turns(name)
    assert whole.doubt is None
    for half in taken[::2], taken[1::2]:
        assert figure(name, half).value == pytest.approx(whole.value, rel=0.01)


@pytest.mark.parametrize("name", ["icelake-gladman-style", "zen3-tuned-amd64"])
def test_the_clock_probe_alone_would_not_do(name):
    assert median(median(turn.costs) for turn in turns(name)) > 1.05 * figure(name).value


@each_host
def test_aesni_is_just_above_its_floor(host):
    assert AESNI_FLOOR <= figure(f"{host}-aesni").low < 1.07 * AESNI_FLOOR


@pytest.mark.parametrize(
    ("name", "fast", "slow"), [("icelake-aesni", 0.324, 0.333), ("zen3-tuned-amd64", 5.84, 6.22)]
)
def test_the_interval_holds_a_second_speed_that_keeps_coming_back(name, fast, slow):
    found = figure(name)
    assert found.value == pytest.approx(fast, rel=0.003)
    assert slow < found.high < 1.01 * slow


@each_recording
def test_shared_turns_are_noisy_and_their_interval_holds_the_truth(name):
    assert len(shared(name)) > 20
    found = figure(name, shared(name))
    assert "too few quiet samples" in found.doubt
    assert found.low < figure(name).value < found.high


@each_host
def test_an_unknown_core_settles_in_a_first_run_that_has_quiet_moments(host, tmp_path):
    run = [turn for name in FILES if name.startswith(host) for turn in turns(name)]
    found = surveyed(UNKNOWN_CORE, tmp_path, run)
    assert found.width == pytest.approx(WIDTHS[host], rel=0.01)
    assert found.source == "this run saw the core both shared and not"


@each_recording
def test_a_wholly_shared_run_vouches_for_no_width(name, tmp_path):
    assert surveyed(UNKNOWN_CORE, tmp_path, shared(name)).source is None
    known = surveyed(CPUS[name.partition("-")[0]], tmp_path, shared(name))
    assert known.width == round(width(name))


@each_host
def test_a_wholly_shared_run_does_not_lower_a_remembered_width(host, tmp_path):
    name = f"{host}-known-chain"
    surveyed(UNKNOWN_CORE, tmp_path, turns(name)).remember()
    for _ in range(2):
        later = surveyed(UNKNOWN_CORE, tmp_path, shared(name))
        assert later.width == pytest.approx(width(name), rel=0.01)
        assert later.source == "earlier runs on this machine"
        later.remember()
