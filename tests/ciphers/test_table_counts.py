"""The x86 table code against Bernstein and Schwabe's counts, and what each rung saves."""

import random
from functools import cache

import pytest
from elftools.elf.elffile import ELFFile

from cpbench.build.execute import failure, run_builds
from cpbench.build.plan import plan_builds
from cpbench.catalog.load import load_catalog
from cpbench.catalog.selection import select
from cpbench.measure.metrics import metrics
from cpbench.present.site.pages.ladder import load_ladders
from cpbench.runner.launch import launch
from cpbench.verify.cases import Case, Layout
from cpbench.verify.encrypt import encrypt
from support import built, need_programs, need_target, need_x86

BLOCKS = 256  # in the long stream's call
TARGETS = {"amd64": "native", "x86": "x86-32"}
LADDERS = load_ladders()
RUNGS = [
    pytest.param(name, rung, id=f"{name}-{rung.variant}")
    for name in TARGETS
    for rung in LADDERS[name].rungs
]

# Worked out from the source: instructions a block, and of those the loads.
BASELINES = {"amd64": (807, 218), "x86": (827, 228)}
ON_BOTH = {
    "scaled-index": (160, 0),
    "second-byte": (40, 0),
    "byte-loads": (4, 0),
    "two-byte-loads": (4, 0),
    "masked-tables": (8, 0),
    "load-xor": (168, 0),
}
SAVINGS = {
    "amd64": ON_BOTH
    | {
        "key-recomputation": (0, 30),
        "key-caching": (4, 4),
        "byte-extraction": (0, -160),
        "counter-caching": (70, 36),
        "two-blocks": (-28, 21),
    },
    "x86": ON_BOTH
    | {"counter-caching": (74, 38), "byte-extraction": (16, -24), "two-blocks": (-29, -14)},
}


@pytest.fixture(scope="module")
def build_of(work):
    need_x86()
    need_programs("qemu-x86_64", "qemu-i386")
    need_target("x86-32")
    names = ["aes128-estream/ladder-*", "aes128-estream/tuned-*", "aes128-estream/*-style"]
    jobs = select(load_catalog(), names, list(TARGETS.values()))
    builds = {
        (job.target.name, job.name.partition("/")[2]): plan_builds(job, False, work)[0]
        for job in jobs
        if job.target.architecture in (job.impl.architectures or (job.target.architecture,))
    }
    run_builds(list(builds.values()), work, lambda *_: None)
    assert not any(map(failure, builds.values()))
    return builds


@pytest.fixture(scope="module")
def counted(build_of):
    @cache
    def of(target, name):
        build = build_of[target, name]
        counts = build.backend.count(build, metrics(build.job)[:1], 1, pytest.fail)
        by_name = {each.metric.name: each.cost / BLOCKS for each in counts}
        return by_name["stream"], by_name["stream_loads"]

    return of


@pytest.fixture(scope="module")
def message(work):
    """It crosses two carries out of the counting byte, and ends in part of a block."""
    chance = random.Random(1)
    iv = b"\xfd" + chance.randbytes(15)
    case = Case("ladder", chance.randbytes(16), iv, chance.randbytes(4200), layout=Layout())
    with launch(built("aes128-estream/ref", "native", work)) as runner:
        return case, encrypt(runner, case)


@pytest.mark.parametrize(("name", "rung"), RUNGS)
def test_a_rung_is_right_and_saves_what_it_should(build_of, counted, message, name, rung):
    target, impl = TARGETS[name], LADDERS[name].impl
    case, expected = message
    with launch(build_of[target, f"{impl}:{rung.variant}"]) as runner:
        assert encrypt(runner, case) == expected

    # What is done once a call comes to about one instruction a block.
    ours = counted(target, f"{impl}:{rung.variant}")
    if rung.over:
        saved = [a - b for a, b in zip(counted(target, f"{impl}:{rung.over}"), ours, strict=True)]
        assert saved == pytest.approx(SAVINGS[name][rung.variant], abs=1.5)
        if rung.explanation.startswith("As claimed"):
            assert round(saved[0]) == rung.claimed
    else:
        assert ours == pytest.approx(BASELINES[name], abs=1.5)


@pytest.mark.parametrize(("name", "papers"), [("amd64", 409), ("x86", 414)])
def test_the_tuned_code_is_the_top_rung_and_reaches_the_papers_count(counted, name, papers):
    tuned = counted(TARGETS[name], f"tuned-{name}")
    assert tuned[0] <= 1.01 * papers
    assert tuned == pytest.approx(counted(TARGETS[name], f"ladder-{name}:two-blocks"), abs=1)


@pytest.mark.parametrize("target", TARGETS.values())
def test_wu_style_keeps_the_saving_of_its_cache(counted, target):
    """A compiler that vectorises its loop loses far more than that."""
    assert counted(target, "wu-style")[0] < counted(target, "gladman-style")[0] - 50


@pytest.mark.parametrize(("name", "size"), [("tuned-x86", 4096), ("bernstein-style", 2048)])
def test_the_compressed_tables_are_the_only_ones(build_of, name, size):
    tables = []
    for path in build_of["x86-32", name].objects:
        with path.open("rb") as file:
            symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
            tables += (s["st_size"] for s in symbols if s["st_info"]["type"] == "STT_OBJECT")
    assert [each for each in tables if each > 64] == [size]
