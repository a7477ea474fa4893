"""The CUDA form and its host code, on mock_cuda.c."""

import json
from contextlib import contextmanager

import pytest

from cpbench.backends.device.batch import Batch
from cpbench.runner.launch import launch
from cpbench.runner.process import RunnerError
from cpbench.runner.protocol import RefusalError
from cpbench.verify.cases import Case
from cpbench.verify.encrypt import encrypt
from support import QUICK, ROOT, built, by_name

# SP 800-38A, F.5.1.
KEY = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c")
IV = bytes.fromhex("f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff")
PLAIN = bytes.fromhex("6bc1bee22e409f96e93d7e117393172a")
CIPHER = bytes.fromhex("874d6191b620e3261bef6864990db6ce")


@pytest.fixture
def card(mock_cuda, work, tmp_path, monkeypatch):
    """Opens a runner, and gives it with a function for the mock's log since the last look."""
    log = tmp_path / "log"

    def logged():
        lines = [line.split() for line in log.read_text().splitlines()]
        log.write_text("")
        return lines

    @contextmanager
    def opened(impl="gpu-banked", **settings):
        mocked = {f"CUDA_MOCK_{name}": value for name, value in {"LOG": log, **settings}.items()}
        for name, value in (mock_cuda | mocked).items():
            monkeypatch.setenv(name, str(value))
        with launch(built(f"aes128-ctr/{impl}", "gpu", work)) as runner:
            yield runner, logged

    return opened


def lookups_of(runner, logged, blocks):
    """Of one stream, whose counter's low 16 bits do not wrap."""
    logged()
    output = encrypt(runner, Case("", KEY, IV[:14] + bytes(2), bytes(16 * blocks)))
    assert len(output) == 16 * blocks
    (counts,) = (line[2:] for line in logged() if line[:2] == ["ran", "encrypt_streams"])
    return tuple(map(int, counts))


@pytest.mark.parametrize(("shared_kb", "tables"), [(227, 4), (99, 2), (48, 1)])
def test_each_thread_reads_only_its_own_bank_whatever_the_byte(card, shared_kb, tables):
    """So the 32 threads of a warp never meet. Every word of every copy is reached."""
    with card(SHARED_KB=shared_kb) as (runner, logged):
        assert f"{tables} of the 4 tables" in runner.library
        assert encrypt(runner, Case("", KEY, IV, PLAIN)) == CIPHER
        lookups, outside_own_bank, words = lookups_of(runner, logged, 8192)
    assert (outside_own_bank, words) == (0, tables * 256 * 32)
    assert lookups == 133 * 8192 + 27 * 8192 // 16


def test_the_papers_layout_sends_threads_to_any_bank(card):
    with card("gpu-smem-texture") as (runner, logged):
        lookups, outside_own_bank, words = lookups_of(runner, logged, 1024)
    assert (lookups, words) == (160 * 1024, 4 * 256)
    assert outside_own_bank > 0.9 * lookups


def test_every_chunk_is_queued_before_any_is_waited_for(card):
    """On three queues, so that one can copy each way while the third computes."""
    with card() as (runner, logged):
        batch = Batch(runner, 32, 4)
        batch.fill(1, decrypting=False, transfers=True)
        logged()
        batch.run(1)
        asked = [" ".join(line) for line in logged() if line[0] != "ran"]
        batch.check()

        batch.fill(2, decrypting=False, transfers=False)
        logged()
        batch.run(3)
        assert [line[0] for line in logged() if line[0] != "ran"] == ["launch"] * 6 + ["wait"]
    steps = ("in", "in", "launch", "launch", "out")
    chunks = [f"{step} {chunk % 3}" for chunk in range(16) for step in steps]
    assert asked == [*chunks, "wait 0", "wait 1", "wait 2"]


@pytest.mark.parametrize(
    ("major", "architecture", "image"), [(9, "sm_90", "CUBIN"), (12, "compute_90", "PTX")]
)
def test_a_card_that_is_newer_than_the_compiler_gets_ptx(card, major, architecture, image):
    with card(MAJOR=major) as (_, logged):
        assert logged()[:2] == [["compile", f"--gpu-architecture={architecture}"], ["load", image]]


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"INIT_ERROR": 100}, RefusalError, "cuInit gave CUDA_ERROR_NO_DEVICE"),
        ({"SHARED_KB": 16}, RefusalError, "too little shared memory"),
        ({"MAJOR": 1}, RefusalError, r"no libnvrtc for this card and driver \(apt install"),
        ({"REJECT": 1}, RunnerError, "the kernels do not compile: error: rejected$"),
    ],
)
def test_what_the_machine_lacks_skips_and_what_the_code_lacks_fails(card, settings, error, words):
    with pytest.raises(error, match=words), card(**settings):
        pass


def test_bench_gives_both_units_with_and_without_transfers_on_the_chosen_card(cpbench, mock_cuda):
    words = ("bench", "aes128-ecb/gpu-banked", "--target=gpu", *QUICK, "--out=run.json")
    text = cpbench(*words, **mock_cuda | {"CPBENCH_DEVICE": "cuda:1"}).stdout
    assert "aes128-ecb on gpu [Mock card B (CUDA)]" in text
    rows = json.loads(cpbench("show", "run.json", "--format=json").stdout)
    shared = {(r["device"], r["status"], r["basis"], r["quality"], r["length"]) for r in rows}
    assert shared == {("Mock card B (CUDA)", "verified", "timed", "noisy", 65536)}

    found = {(row["metric"], row["unit"], row["scope"]): row["value"] for row in rows}
    assert len(found) == len(rows) == 8
    for metric in ("stream", "decrypt_stream"):
        for scope in (None, "with transfers"):
            derived = ", ".join(filter(None, (scope, "at the device's reported clock")))
            product = (
                found[f"{metric}_rate", "Gbit/s", scope] * found[metric, "cycles/byte", derived]
            )
            assert product == pytest.approx(8 * 1.5, rel=1e-3)


FAULTY = """
#include "device.h"
static void drop_a_stream(const struct device_kernel *kernel, uint32_t groups,
                          const struct device_work *work)
{
    struct device_work less = *work;
    less.streams -= work->streams > 1 && work->blocks == BAD_BLOCKS;
    device_launch(kernel, groups, &less);
}
#define device_launch drop_a_stream
#define TABLES_IN SHARED_MEMORY
#define KEYS_IN TEXTURE_MEMORY
#include "gpu_host.h"
"""


def test_a_fault_that_only_many_streams_show_fails_even_if_only_the_timed_batch_has_it(
    cpbench, mock_cuda, tmp_path
):
    (folder := tmp_path / "faulty").mkdir()
    (folder / "faulty.c").write_text(FAULTY)
    (folder / "impl.toml").write_text(
        'ciphers = ["aes128-ecb"]\narchitectures = ["gpu"]\n'
        f'generate = {{ "gpu_source.h" = "{ROOT}/ciphers/aes/common/gpu/gpu_source.py" }}\n'
        "variants = { short = { BAD_BLOCKS = 17 }, timed = { BAD_BLOCKS = 4096 } }\n"
    )
    words = ("bench", "--add", folder, "--target=gpu", *QUICK)
    short, timed = by_name(cpbench.result(*words, status=1, **mock_cuda)).values()
    assert "of stream 36 [a batch of 37 streams of 17 blocks, without transfers]" in short["reason"]
    assert "of stream 31 [a batch of 32 streams of 4096 blocks" in timed["reason"]
    assert timed["reason"].endswith("[while being timed]")
    for entry in (short, timed):
        assert (entry["status"], entry["device"]) == ("failed", "Mock card A (CUDA)")
        assert not entry["lines"][0]["figures"]
