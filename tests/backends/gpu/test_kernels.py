"""Every kernel runs on PoCL, and compiles as CUDA."""

import json
import re
import runpy
import subprocess
from pathlib import Path

import pytest

from cpbench.catalog.fingerprint import generators, with_includes
from cpbench.catalog.load import load_catalog
from cpbench.catalog.selection import select
from support import ROOT, need_programs

COMMON = ROOT / "ciphers/aes/common/gpu"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")
ON_POCL = {"CPBENCH_DEVICE": "opencl", "OCL_ICD_VENDORS": str(POCL), "CPBENCH_CFLAGS": "-Werror"}

# Only the caching has code of its own for each counter. The others take the two in turn.
EVERY = select(load_catalog(), [], ["gpu"], everything=True)
PAPERS = sorted({job.impl.name for job in EVERY} - {"gpu-banked"})
TWINS = {f"aes128-{('estream', 'ctr')[i % 2]}/{name}" for i, name in enumerate(PAPERS)}
JOBS = [job for job in EVERY if job.name not in TWINS]
each_job = pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)


@pytest.fixture(scope="module")
def entries(module_cpbench):
    if not POCL.exists():
        pytest.skip("PoCL is not installed (make setup-dev)")
    words = ("verify", *(job.name for job in JOBS), "--target=gpu", "--out=all.json")
    with module_cpbench.start(*words, **ON_POCL) as process:
        _, errors = process.communicate()
    assert process.returncode in (0, 1), errors
    found = json.loads((module_cpbench.cwd / "all.json").read_text())["entries"]
    return {f"{entry['cipher']}/{entry['impl']}": entry for entry in found}


@each_job
def test_it_verifies_on_pocl_which_does_not_pass_for_a_gpu(entries, job):
    entry = entries[job.name]
    (line,) = entry["lines"]
    assert (line["status"], line["reason"], line["warnings"]) == ("verified", None, [])
    assert entry["checks"]["vectors"] > 60 and not entry["checks_left_out"]
    assert entry["checks"]["batches"] == (20 if job.cipher.kind.name == "block" else 10)
    assert entry["device"].startswith("not a GPU: PoCL on ")
    assert line["constant_time"]["verdict"] == "unchecked"
    assert "device" in line["constant_time"]["detail"]


@pytest.fixture(scope="module")
def source():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(COMMON)
        patch.setattr("sys.dont_write_bytecode", True)
        return runpy.run_path(str(COMMON / "gpu_source.py"))["source"]()


@each_job
def test_the_cuda_form_compiles_and_reads_the_memory_that_it_is_named_for(source, job):
    need_programs("clang")
    places = dict(re.findall(r"#define (\w+) (\w+)", job.impl.sources[0].read_text()))
    constant, banked = (places["TABLES_IN"] == p for p in ("CONSTANT_MEMORY", "EVERY_BANK"))
    defines = places | {
        "TABLES": 1 if constant else 4,
        "THREADS": 512 if banked else 256,
        "COUNTER_MODE": int(job.cipher.kind.name == "stream"),
        "AES_ESTREAM_COUNTER": job.cipher.defines.get("AES_ESTREAM_COUNTER", 0),
    }
    command = ["clang", "-x", "cuda", "--cuda-device-only", "-nocudainc", "-nocudalib"]
    command += ["--cuda-gpu-arch=sm_80", "-O1", "-Wall", "-Werror", "-Wno-unused-function"]
    command += ["-Wno-unknown-cuda-version", *(f"-D{k}={v}" for k, v in defines.items())]
    command += ["-include", Path(__file__).with_name("cuda_for_clang.h"), "-S", "-o-", "-"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr

    kernels = {text.partition("(")[0]: text for text in done.stdout.split(".entry ")[1:]}
    assert ("decrypt_streams" in kernels) == (job.cipher.kind.name == "block")
    assert ("expand_keys" in kernels) == (places["KEYS_IN"] in ("TEXTURE_MEMORY", "REGISTERS"))
    encrypt = kernels["encrypt_streams"]
    assert encrypt.count("ld.const" if constant else "ld.shared") >= 160
    assert (encrypt.count("ld.global.nc.v4") >= 11) == ("expand_keys" in kernels)


def test_a_rows_source_hash_covers_its_kernels():
    job = JOBS[0]
    files = with_includes(job.impl.sources, [COMMON], generators(job))
    assert set(COMMON.glob("gpu_*")) <= set(files)
