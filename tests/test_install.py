"""The installed command carries its C sources, targets, vectors and templates."""

import json
import shutil
import site
import subprocess
import venv

import ninja
import pytest

from support import QUICK, copy_tree, need_programs, plain_environment


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_it_benches_and_reports_from_any_folder(origin, tmp_path):
    pytest.importorskip("hatchling")
    home, elsewhere, cache = (tmp_path / name for name in ("venv", "some where", "cache"))
    elsewhere.mkdir()
    env = plain_environment() | {"XDG_CACHE_HOME": str(cache), "PIP_NO_INDEX": "1"}
    env.pop("PYTHONPATH", None)
    env["PATH"] += f":{ninja.BIN_DIR}"  # a borrowed package does not bring its program

    def run(*command, cwd=elsewhere):
        return subprocess.check_output(command, cwd=cwd, env=env, text=True, timeout=300)

    # The dependencies and the build backend are borrowed instead of fetched.
    venv.create(home)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    pip = (home / "bin/python", "-m", "pip", "-q", "--no-cache-dir", "--disable-pip-version-check")
    alone = ("--no-deps", "--no-build-isolation")

    source = copy_tree(tmp_path / "source")
    if origin == "wheel":
        run(*pip, "wheel", *alone, "-w", tmp_path, source)
        (wanted,) = tmp_path.glob("*.whl")
    else:
        need_programs("git")
        env |= {"GIT_CONFIG_GLOBAL": "/dev/null"}
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        for words in ("init -q", "add .", "commit -q -m source"):
            run(*git, *words.split(), cwd=source)
        wanted = f"git+{source.as_uri()}"
    run(*pip, "install", *alone, "--ignore-installed", wanted)
    shutil.rmtree(source)

    cpbench = home / "bin/cpbench"
    printed = run(cpbench, "bench", "aes128-ctr/ref", "--target=native", "--machine=box7", *QUICK)
    assert "aes128-ctr on native" in printed
    assert [file.name for file in elsewhere.iterdir()] == ["reports"]
    (result,) = (elsewhere / "reports/results").iterdir()
    (entry,) = json.loads(result.read_text())["entries"]
    assert entry["status"] == "verified"
    assert entry["checks"]["vectors"] > 0
    compiled = "".join(f.read_text() for f in cache.glob("cpbench/native/aes128-ctr/ref/*/*.d"))
    assert "site-packages/cpbench/data/ciphers/aes/ref/" in compiled

    run(cpbench, "report", elsewhere / "reports", "--out", "site", cwd=tmp_path)
    assert "box7" in (tmp_path / "site/index.html").read_text()

    # What `lab` would send to a host.
    listing = "from cpbench.lab.bundle import *; print(*source([], Path('reports'))[0])"
    shipped = run(home / "bin/python", "-c", listing).split()
    assert {"cpbench/lab/playbook.yml", "cpbench/data/framework/include/cpbench.h"} <= {*shipped}
