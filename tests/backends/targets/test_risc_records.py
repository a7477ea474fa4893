"""The PowerPC and SPARC code beats Bernstein and Schwabe's, and each rung saves what it should."""

import sys
from functools import cache

import pytest

from cpbench.build.execute import failure, run_builds
from cpbench.build.plan import plan_builds
from cpbench.catalog.load import load_catalog
from cpbench.catalog.selection import select
from cpbench.measure.metrics import metrics
from cpbench.verify.checks import verify, with_outputs
from cpbench.verify.reference import make_reference
from support import ROOT, built, need_target

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

TARGETS = {"ppc32": "ppc-g4", "sparcv9": "sparc-us3"}
BLOCKS = 256  # in the call that is counted

# The paper's instructions a block and cycles/byte, and the cycles/byte of its code in our models.
RECORDS = {"ppc32": (461, 14.57, 14.815), "sparcv9": (505, 12.06, 11.395)}

# What a rung saves in each block: instructions, and the loads and stores among them.
LAST_ROUND = {"byte-loads": (4, 0), "two-byte-loads": (4, 0), "masked-tables": (8, 0)}
SAVINGS = {
    "ppc32": {
        "shift-mask": (160, 0),
        "mask-insert": (16, 0),
        "counter-caching": (91, 33),
        "key-caching": (9, 9),
        **LAST_ROUND,
        "extract-by-loads": (-40, -200),
        "key-recomputation": (0, 27),
    },
    "sparcv9": {
        "padded": (80, 0),
        "shift32": (40, 0),
        **LAST_ROUND,
        "counter-caching": (98, 33),
        "key-caching": (6, 6),
        "extract-by-loads": (0, -200),
        "key-recomputation": (0, 27),
    },
}
RUNGS = [(architecture, rung) for architecture in SAVINGS for rung in SAVINGS[architecture]]


def ladder(architecture):
    return tomllib.loads((ROOT / "reports" / "ladder" / f"{architecture}.toml").read_text())


@pytest.fixture(scope="module")
def verified(work):
    """The build of each variant, once it has passed the brief checks against `ref`."""

    @cache
    def truth(cipher):
        reference = built(f"{cipher}/ref", "native", work)
        return with_outputs(make_reference(reference.job, (), 1, brief=True), reference)

    @cache
    def builds(cipher, kind, architecture):
        need_target(target := TARGETS[architecture])
        jobs = select(load_catalog(), [f"{cipher}/{kind}-{architecture}"], [target])
        found = {job.variant: plan_builds(job, False, work)[0] for job in jobs}
        run_builds(list(found.values()), work, lambda *_: None)
        for variant, build in found.items():
            assert failure(build) is None
            verdict = verify(build, truth(cipher))
            assert (variant, verdict.status, verdict.reason) == (variant, "verified", None)
            assert verdict.checks["vectors"] and verdict.checks["against_ref"]
        return found

    return builds


@pytest.fixture(scope="module")
def costs(verified):
    """A block's instructions, loads and stores, and modelled cycles, with its share of the call."""

    @cache
    def of(kind, architecture, variant=None, cipher="aes128-estream"):
        build = verified(cipher, kind, architecture)[variant]
        counts = build.backend.count(build, metrics(build.job)[:1], 1, pytest.fail)
        found = {(each.metric.name, each.basis): each.cost / BLOCKS for each in counts}
        memory = found["stream_loads", "counted"] + found["stream_stores", "counted"]
        return found["stream", "counted"], memory, found["stream", "modelled"]

    return of


@pytest.mark.parametrize("cipher", ["aes128-estream", "aes128-ctr"])
@pytest.mark.parametrize("architecture", TARGETS)
def test_the_whole_call_beats_the_papers_loop_and_its_code(costs, architecture, cipher):
    instructions, _, cycles = costs("tuned", architecture, cipher=cipher)
    most_instructions, *most_cycles = RECORDS[architecture]
    assert instructions <= most_instructions
    assert cycles / 16 <= min(most_cycles)


@pytest.mark.parametrize("cipher", ["aes192-ctr", "aes256-estream"])
@pytest.mark.parametrize("architecture", TARGETS)
def test_longer_keys_verify(verified, architecture, cipher):
    assert list(verified(cipher, "tuned", architecture)) == [None]


@pytest.mark.parametrize(("architecture", "loop"), [("ppc32", 720), ("sparcv9", 721)])
def test_the_baseline_is_the_papers(costs, architecture, loop):
    instructions, memory, _ = costs("ladder", architecture, "baseline")
    assert (int(instructions), int(memory)) == (loop, 208 + 4)


@pytest.mark.parametrize(("architecture", "variant"), RUNGS)
def test_a_rung_makes_its_saving(costs, architecture, variant):
    (rung,) = (rung for rung in ladder(architecture)["rungs"] if rung["variant"] == variant)
    before, after = (costs("ladder", architecture, name) for name in (rung["over"], variant))
    saving = before[0] - after[0], before[1] - after[1]
    # Work outside the loop differs too, by most where it fills the cache.
    assert saving == pytest.approx(SAVINGS[architecture][variant], abs=0.75)
    assert "caching" in variant or rung["claimed"] == SAVINGS[architecture][variant][0]


@pytest.mark.parametrize("architecture", TARGETS)
def test_the_top_rung_is_the_tuned_code(costs, architecture):
    assert costs("ladder", architecture, "key-caching") == costs("tuned", architecture)


@pytest.mark.parametrize("architecture", TARGETS)
def test_the_ladders_data_has_every_variant(architecture):
    data = ladder(architecture)
    jobs = select(load_catalog(), [f"{data['cipher']}/{data['impl']}"], [data["target"]])
    variants = [rung["variant"] for rung in data["rungs"]]
    assert variants == ["baseline", *SAVINGS[architecture]]
    assert sorted(variants) == sorted(job.variant for job in jobs)
