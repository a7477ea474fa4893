"""Gathers here the Python packages that a host needs, so that it needs no pip and no network."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from msgspec import Struct
from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from cpbench import paths
from cpbench.console import say
from cpbench.errors import printable
from cpbench.lab.bundle import File, Files, read_folder
from cpbench.result.store import slug
from cpbench.toml_file import read_toml


class Platform(Struct, frozen=True):
    system: str
    machine: str
    python: tuple[int, int, int]
    glibc: int | None  # the minor version; None for musl

    @property
    def version(self) -> str:
        return ".".join(map(str, self.python))

    @property
    def wheel_platforms(self) -> list[str]:
        if self.glibc is None:
            return [f"musllinux_1_{minor}_{self.machine}" for minor in (2, 1)]
        kinds = [f"manylinux_2_{minor}" for minor in range(self.glibc, 4, -1)]
        return [f"{kind}_{self.machine}" for kind in (*kinds, "manylinux2014", "manylinux1")]


class _Project(Struct):
    dependencies: list[str]


class _Pyproject(Struct):
    project: _Project


def packages(platform: Platform, cache: Path) -> Files:
    """Those installed here where they suit the host, and otherwise wheels that pip fetches."""
    files: dict[str, File] = {}
    for requirement, installed in _needed(platform):
        if installed and _suits(installed, platform):
            files |= _installed_files(installed)
        else:
            files |= _fetched(requirement, platform, cache)
    return files


def _needed(platform: Platform) -> Iterator[tuple[Requirement, metadata.Distribution | None]]:
    """pip would read markers, such as tomli's, for this Python and not for the host's."""
    if paths.INSTALLED:
        waiting = metadata.requires("cpbench") or []
    else:
        waiting = read_toml(paths.DATA / "pyproject.toml", _Pyproject).project.dependencies
    environment = {
        "python_version": platform.version.rpartition(".")[0],
        "python_full_version": platform.version,
        "platform_machine": platform.machine,
        "extra": "",
    }
    seen = set()
    while waiting:
        requirement = Requirement(waiting.pop())
        name, marker = canonicalize_name(requirement.name), requirement.marker
        if name in seen or (marker and not marker.evaluate(environment)):
            continue
        seen.add(name)
        installed = None
        with suppress(metadata.PackageNotFoundError):
            installed = metadata.distribution(name)
            waiting += installed.requires or []
        yield requirement, installed


def _suits(installed: metadata.Distribution, platform: Platform) -> bool:
    python, places = platform.python[:2], platform.wheel_platforms
    abi = "cp{}{}".format(*python)
    runs = {*tags.cpython_tags(python, [abi], places), *tags.compatible_tags(python, abi, places)}
    lines = (installed.read_text("WHEEL") or "").splitlines()
    made_for = {t for line in lines if line[:4] == "Tag:" for t in tags.parse_tag(line[4:].strip())}
    versions = SpecifierSet("".join(installed.metadata.get_all("Requires-Python") or ()))
    return bool(installed.files and made_for & runs) and platform.version in versions


def _installed_files(installed: metadata.Distribution) -> Files:
    """Programs, such as ninja, go to bin/, as with `pip install --target`."""
    files = {}
    for listed in installed.files or ():
        path = Path(str(listed.locate()))
        if path.is_file() and path.suffix not in (".pyc", ".a"):
            files[f"bin/{listed.name}" if ".." in listed.parts else str(listed)] = File.read(path)
    return files


def _fetched(requirement: Requirement, platform: Platform, cache: Path) -> Files:
    """Nothing, where there is no wheel: the host's Python may have the package of its own."""
    wanted = f"{requirement.name}{requirement.specifier}"
    kind = slug(f"{platform.machine}-{platform.glibc}-{platform.python[:2]}")
    folder = cache / kind / slug(wanted)
    if not folder.exists():
        say(f"fetching {wanted} for Python {platform.version} on {platform.machine}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "-q"]
            pip += ["--no-deps", "--only-binary=:all:", f"--python-version={platform.version}"]
            pip += (f"--platform={name}" for name in platform.wheel_platforms)
            pip += [f"--target={scratch}/wheel", wanted]
            done = subprocess.run(
                pip, stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
            )
            if done.returncode:
                cause = printable(done.stderr.strip().rpartition("\n")[2])
                say(f"{cause}; such hosts need {requirement.name} installed in their own Python")
                return {}
            Path(scratch, "wheel").rename(folder)
    return read_folder(folder)
