"""The assembler and the simulator by themselves, the latter under the sanitisers."""

import importlib
import subprocess
from collections import namedtuple
from dataclasses import dataclass

import pytest

from cpbench.backends.machine import CALL
from support import ROOT

FOLDER = ROOT / "framework" / "sim" / "pcons"
GCC = ["gcc", "-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined"]
GCC += ["-fno-sanitize-recover=all", f"-I{FOLDER}", f"-I{ROOT}/framework/include"]

# On the first line, so that a program's own lines keep their numbers.
ENTRIES = "set_key: set_iv: "

MachineCall = namedtuple("MachineCall", "cycles kernel_cycles instructions trace")


@dataclass(frozen=True)
class Run:
    cost: MachineCall | None
    output: bytes
    fault: str


@pytest.fixture(scope="session")
def assembler():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(FOLDER)
        return importlib.import_module("assemble")


@pytest.fixture(scope="session")
def simulate(assembler, tmp_path_factory):
    """From a text with the label `process` to a function that runs it on some input."""
    objects = tmp_path_factory.mktemp("simulator")
    sources = [*FOLDER.glob("*.c"), ROOT / "tests/backends/pcons/driver.c"]
    subprocess.run([*GCC, "-c", *sources], cwd=objects, check=True)

    def build(text):
        folder = tmp_path_factory.mktemp("program")
        (folder / "p.pcons").write_text(f"{ENTRIES}{text}\n.state_bytes 32\n")
        program = assembler.assemble(folder / "p.pcons", {}, [])
        (folder / "p.c").write_text("\n".join(assembler.as_c(program)))
        subprocess.run([*GCC, "p.c", *objects.glob("*.o")], cwd=folder, check=True)

        def run(data=b""):
            done = subprocess.run(folder / "a.out", input=data, capture_output=True, timeout=60)
            cost = None if done.returncode else MachineCall(*CALL.unpack(done.stdout[:32]))
            return Run(cost, done.stdout[32:], done.stderr.decode().strip())

        return run

    return build


@pytest.fixture(scope="session")
def results(simulate):
    """Runs pieces of code in one program, and gives what each left in r1 as four hex words."""

    def of(prelude, pieces):
        body = "".join(f"{piece}\nstore r1, [out]+\n".replace(";", "\n") for piece in pieces)
        done = simulate(f"process:\n{prelude}\n{body}ret")(bytes(16 * len(pieces)))
        assert not done.fault
        return {piece: done.output[16 * n :][:16].hex(" ", 4) for n, piece in enumerate(pieces)}

    return of
