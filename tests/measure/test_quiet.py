from dataclasses import replace
from types import SimpleNamespace

import pytest

from cpbench.measure import quiet
from cpbench.measure.quiet import QuietWidth, known_core
from samples import ICE_LAKE, UNKNOWN_CORE, turn


@pytest.fixture
def history(tmp_path):
    return tmp_path / "history.json"


def after(cpu, history, *plateaus):
    width = QuietWidth([cpu], history)
    for plateau in plateaus:
        width.observe(turn(1, plateau or [2.5 + i / 12 for i in range(32)]))
    return width


def test_a_width_needs_three_witnesses(history):
    assert after(UNKNOWN_CORE, history, 6.4, 6.5, None).width == 0
    assert after(UNKNOWN_CORE, history, 6.4, 6.5, 2.5, 4.9, 4.9).width == 4.9


def test_a_known_core_may_fall_a_little_short_of_its_nominal_width(history):
    zen_2 = replace(ICE_LAKE, signature="AuthenticAMD 23 49")
    assert after(zen_2, history, *[4.7] * 3).width == 4.7
    assert after(zen_2, history, *[3.9] * 3).width == 5


@pytest.mark.parametrize(
    ("model", "seen", "width"), [(1, 5.93, 5.93), (1, 5.6, 6), (17, 11.8, 11.8), (17, 5.9, 12)]
)
def test_a_slow_state_or_half_a_core_is_not_taken_for_a_quiet_zen(model, seen, width, history):
    zen = replace(ICE_LAKE, signature=f"AuthenticAMD 25 {model}")
    assert after(zen, history, *[seen] * 3).width == width


@pytest.mark.parametrize(
    ("widths", "believed"),
    [([7.9, 4.1], True), ([7.9], False), ([7.5, 4.1], False), ([4.0, 3.0], False)],
    ids=["shared and not", "never seen shared", "no whole number", "never halved"],
)
def test_an_unknown_core_is_believed_once_it_was_seen_both_ways(widths, believed, history):
    assert bool(after(UNKNOWN_CORE, history, *widths * 3).source) == believed


@pytest.mark.parametrize(("busy_threads", "believed"), [(1, True), (2, False)])
def test_on_bare_metal_idle_siblings_vouch_for_an_unknown_core(
    busy_threads, believed, history, monkeypatch
):
    now = [0]
    monkeypatch.setattr(quiet, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(quiet, "busy_seconds", lambda threads: 100 + busy_threads * now[0])
    width = after(replace(UNKNOWN_CORE, virtual=False, threads={0, 8}), history, *[7.5] * 3)
    now[0] = 5
    assert bool(width.source) == believed


@pytest.mark.parametrize(
    "change", [{"virtual": False}, {"signature": "0x41 0xd0c"}, {"kind": "E-core"}], ids=str
)
def test_a_core_that_cannot_be_shared_vouches_for_itself(change, history):
    width = after(replace(ICE_LAKE, **change), history, *[3.0] * 3)
    assert (width.width, width.source) == (3, "no other thread can share this core")


def test_history_belongs_to_one_kind_of_core(history):
    after(UNKNOWN_CORE, history, *[6.0] * 3).remember()
    assert after(UNKNOWN_CORE, history).width == 6
    assert after(replace(UNKNOWN_CORE, microcode="0x2"), history).source is None


@pytest.mark.parametrize("content", ['{"cut', "[]", '{"a": "b"}'])
def test_a_damaged_history_is_replaced(content, history):
    history.write_text(content)
    width = after(UNKNOWN_CORE, history, *[6.0] * 3)
    assert width.source is None
    width.remember()
    assert after(UNKNOWN_CORE, history).width == 6


@pytest.mark.parametrize(
    ("signature", "width", "threads"),
    [("GenuineIntel 6 85", 4, 2), ("0x41 0xd4a", None, 2)]
    + [(f"AuthenticAMD 25 {model}", 6, 2) for model in (1, 8, 33, 68, 80)]
    + [(f"AuthenticAMD 25 {model}", 12, 2) for model in (17, 24, 97, 116, 160)],
)
def test_known_cores(signature, width, threads):
    core = known_core(replace(ICE_LAKE, signature=signature))
    assert (core.width, core.threads) == (width, threads)
