"""cpbench new"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cpbench import paths
from cpbench.catalog.fingerprint import INCLUDE, generators, with_includes
from cpbench.catalog.job import Job
from cpbench.catalog.load import Catalog, load_catalog
from cpbench.errors import UserError, suggest
from cpbench.toml_file import NAME_PATTERN


def add_options(parser: ArgumentParser, name: str) -> None:
    parser.add_argument("row", metavar="CIPHER/NAME", help="such as aes128-ctr/mine, for ./mine")


def run(options: Namespace) -> int:
    cipher, _, name = options.row.partition("/")
    if not name:
        raise UserError(f"{options.row}: give a cipher and a name, as in aes128-ctr/mine")
    if not re.match(NAME_PATTERN, name):
        raise UserError(f"{name}: a name has only letters, digits and _.+-, and none of .+- first")
    ref = _reference(load_catalog(), cipher, name)
    files = {**_sources(ref), "impl.toml": _settings(ref).encode()}
    _write(Path(name), files)

    rows = shlex.join([f"{cipher}/{name}", f"{cipher}/ref"])
    if paths.INSTALLED or not (Path.cwd() / "Makefile").is_file():
        verify, bench = f"cpbench verify --add {name}", f"cpbench bench --add {name} {rows}"
    else:
        verify, bench = f"make verify ADD={name}", f"make bench ADD={name} SELECT='{rows}'"
    print(f"Wrote {name}/, a working copy of {cipher}/ref: {', '.join(sorted(files))}")
    print(f"Edit it, and then:\n  {verify}\n  {bench}")
    return 0


def _reference(catalog: Catalog, cipher_name: str, name: str) -> Job:
    ciphers = {cipher.name: cipher for cipher in catalog.ciphers}
    if cipher_name not in ciphers:
        advice = suggest(cipher_name, ciphers) or f"; the ciphers are: {', '.join(ciphers)}"
        raise UserError(f"unknown cipher {cipher_name}{advice}")
    cipher = ciphers[cipher_name]
    providers = {impl.name: impl for impl in catalog.providers(cipher)}
    if name in providers:
        raise UserError(f"{cipher_name}/{name} comes with cpbench; choose another name")
    if "ref" not in providers:
        raise UserError(f"{cipher_name} has no ref to start from")
    return Job(catalog.targets[0], cipher, providers["ref"])


def _sources(ref: Job) -> dict[str, bytes]:
    """Returns the sources and all that they take from the family, with generated files made."""
    scripts = generators(ref)
    roots = [source for source in ref.impl.sources if ref.uses(source)]
    roots += (scripts[name] for name in ref.impl.generate if ref.uses(Path(name)))
    contents = with_includes(roots, [ref.impl.folder, *ref.cipher.common], scripts)

    generated = {script.resolve(): name for name, script in scripts.items()}
    compiled = {root.resolve() for root in roots}
    files, renamed = {}, {}
    for file, content in contents.items():
        name = generated.get(file, file.name)
        # Every source at the top of a folder is compiled, and this one is only included.
        hidden = Path(name).suffix in (".c", ".s", ".S") and file not in compiled
        renamed[name] = name + (".inc" if hidden else "")
        files[renamed[name]] = _printed_by(file) if file in generated else content

    def beside(include: re.Match[bytes]) -> bytes:
        new = renamed.get(Path(include[1].decode()).name)
        return include[0].replace(include[1], new.encode()) if new else include[0]

    return {name: INCLUDE.sub(beside, content) for name, content in files.items()}


def _printed_by(script: Path) -> bytes:
    return subprocess.run([sys.executable, "-B", script], capture_output=True, check=True).stdout


def _settings(ref: Job) -> str:
    defines = " ".join(f"-D{name}={value}" for name, value in ref.cipher.defines.items())
    lines = [
        "# docs/implementations.md explains every key.",
        f"summary = {json.dumps(f'Started from {ref.cipher.name}/ref')}",
        "",
        *([f"# The build says which cipher it wants: {defines}"] if defines else []),
        f'ciphers = ["{ref.cipher.name}"]',
        "",
        "# For code that needs a certain CPU. Each feature adds its compiler flag.",
        '# architectures = ["x86_64"]',
        '# cpu_features = ["avx2"]',
    ]
    return "\n".join([*lines, ""])


def _write(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir()
    except FileExistsError:
        raise UserError(f"{folder} already exists; choose another name, or move it away") from None
    try:
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except BaseException:
        shutil.rmtree(folder)
        raise
