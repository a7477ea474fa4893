import subprocess
from pathlib import Path

import pytest

from support import need_programs

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def mock_cuda(tmp_path_factory):
    """The variables under which a runner finds mock_cuda.c as NVIDIA's libraries."""
    need_programs("gcc", "g++")
    folder = tmp_path_factory.mktemp("cuda")
    flags = ["-O1", "-Wall", "-Wextra", "-Werror", f'-DSHIM="{HERE / "cuda_on_host.h"}"']
    library = folder / "libcuda.so.1"
    source = HERE / "mock_cuda.c"
    subprocess.run(["gcc", *flags, "-shared", "-fPIC", source, "-ldl", "-o", library], check=True)
    for release in (12, 13):
        (folder / f"libnvrtc.so.{release}").symlink_to(library)
    return {"LD_LIBRARY_PATH": str(folder), "CPBENCH_DEVICE": "cuda"}
