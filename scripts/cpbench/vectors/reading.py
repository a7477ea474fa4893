"""Finds the vector files that the user names, and reads each in the format that its content has."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cpbench.errors import UserError
from cpbench.files import read_text
from cpbench.paths import short
from cpbench.vectors import (
    acvp,
    aes_round,
    botan,
    cavp,
    cryptostreams,
    estream,
    openssl,
    strombergson,
)
from cpbench.vectors.scan import Line, scan
from cpbench.vectors.vector import (
    MAX_TOTAL_BYTES,
    MAX_VECTORS,
    Entry,
    FormatError,
    Unusable,
    VectorFile,
)

MAX_FILES = 10_000
ACVP = "ACVP"

_Reader = Callable[[Sequence[Line]], Iterator[Entry | Unusable]]

# The first that recognises a file reads it.
_FORMATS: tuple[tuple[str, Callable[[Sequence[Line]], bool], _Reader], ...] = (
    ("eSTREAM or NESSIE", estream.recognises, estream.read),
    ("Botan", botan.recognises, botan.read),
    ("OpenSSL", openssl.recognises, openssl.read),
    ("AES round", aes_round.recognises, aes_round.read),
    ("CAVP", cavp.recognises, cavp.read),
    ("CryptoStreams", cryptostreams.recognises, cryptostreams.read),
    ("Strömbergson", strombergson.recognises, strombergson.read),
)
_KNOWN = f"the formats are {', '.join(name for name, _, _ in _FORMATS)} and {ACVP}"


def read_given(paths: Sequence[Path]) -> list[VectorFile]:
    """Each path is a vector file, or a folder with at least one somewhere below it."""
    files: dict[Path, VectorFile] = {}
    halves: dict[Path, acvp.Tests] = {}
    for given in sorted(paths, key=os.path.isdir):  # a file that is named counts as named
        found = _files_below(given) if os.path.isdir(given) else [given]  # noqa: PTH112
        for path in found:
            if _real(path) not in files:
                files[_real(path)] = _read(path, given, halves)
        if not any(files[_real(path)].format for path in found):
            what = "no vector file in this folder"
            if found == [given]:
                what = "not a vector file, or it ends before its first vector"
            raise UserError(f"{short(given)}: {what}; {_KNOWN} (see docs/vectors.md)")
    return _paired(list(files.values()), halves)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, it bears a loop of links


def _files_below(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise UserError(f"{short(Path(error.filename))}: {error.strerror}")

    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found += (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        if len(found) > MAX_FILES:
            raise UserError(f"{short(folder)}: more than the limit of {MAX_FILES:,} files")
    return [path for path in found if path.is_file()]


def _read(path: Path, given: Path, halves: dict[Path, acvp.Tests]) -> VectorFile:
    """An ACVP file goes into `halves`, and gets its entries once all files are known."""
    text = read_text(path)
    with in_file(path):
        if acvp.recognises(text):
            halves[path] = acvp.load(text)
            return VectorFile(path, ACVP if halves[path] else None, (), given)
        lines = scan(text)
        for name, recognises, read in _FORMATS:
            if recognises(lines):
                return VectorFile(path, name, _collect(path, read(lines)), given)
    return VectorFile(path, None, (), given)


@contextmanager
def in_file(path: Path) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise UserError(f"{short(path)}:{error.line}: {error}") from None


def _collect(path: Path, entries: Iterable[Entry | Unusable]) -> tuple[Entry | Unusable, ...]:
    """Holds a file to the limits as it is read, and names each vector after its place."""
    kept: list[Entry | Unusable] = []
    where, total = short(path), 0
    for entry in entries:
        if isinstance(entry, Entry):
            total += len(entry.vector.text)
            name = f"{where}:{entry.line} {entry.vector.name}".rstrip()
            entry = replace(entry, vector=replace(entry.vector, name=name))
        kept.append(entry)
        if len(kept) > MAX_VECTORS:
            raise FormatError(entry.line, f"more than the limit of {MAX_VECTORS:,} vectors")
        if total > MAX_TOTAL_BYTES:
            problem = f"more than the limit of {MAX_TOTAL_BYTES >> 20} MiB to encrypt"
            raise FormatError(entry.line, problem)
    return tuple(kept)


def _paired(files: Sequence[VectorFile], halves: dict[Path, acvp.Tests]) -> list[VectorFile]:
    """The two halves of an ACVP vector set count as one file, under the prompt's name."""
    result = []
    seen: set[tuple[Path, Path]] = set()
    for file in files:
        if file.format != ACVP:
            result.append(file)
        elif (role := acvp.role(halves[file.path])) == "whole":
            result.append(_acvp_file(file, file.path, None, halves))
        elif other := _other_half(file.path, halves):
            prompt, answers = (file.path, other) if role == "prompt" else (other, file.path)
            if (pair := (_real(prompt), _real(answers))) not in seen:
                result.append(_acvp_file(file, prompt, answers, halves))
                seen.add(pair)
        else:
            lacking = "expected results" if role == "prompt" else "prompt"
            reason = f"without their {lacking} (give that file too, or put it beside this one)"
            entries = tuple(Unusable(test.line, reason) for test in halves[file.path].values())
            result.append(replace(file, entries=entries))
    return result


def _acvp_file(
    file: VectorFile, prompt: Path, answers: Path | None, halves: dict[Path, acvp.Tests]
) -> VectorFile:
    other = (halves[answers], short(answers)) if answers else ({}, "")
    with in_file(prompt):
        entries = _collect(prompt, acvp.read(halves[prompt], *other))
    kind = f"{ACVP}, with {answers.name}" if answers else ACVP
    return VectorFile(prompt, kind, entries, file.given, answers)


def _other_half(path: Path, halves: dict[Path, acvp.Tests]) -> Path | None:
    """Among the given files, first of its own folder, and else among its neighbours."""
    wanted = "answers" if acvp.role(halves[path]) == "prompt" else "prompt"

    def fits(tests: acvp.Tests) -> bool:
        return acvp.belong_together(halves[path], tests) and acvp.role(tests) == wanted

    found = (
        [other for other, tests in halves.items() if other.parent == path.parent and fits(tests)]
        or [other for other, tests in halves.items() if fits(tests)]
        or _neighbours(path, fits, halves)
    )
    contents = [[test.fields for test in halves[other].values()] for other in found]
    for other, content in zip(found, contents, strict=True):
        if content != contents[0]:
            raise UserError(
                f"{short(path)}:1: both {short(found[0])} and {short(other)} could be its other "
                "half; name only the two files that belong together"
            )
    return found[0] if found else None


def _neighbours(
    path: Path, fits: Callable[[acvp.Tests], bool], halves: dict[Path, acvp.Tests]
) -> list[Path]:
    """Those that fit, which join `halves`. A damaged one matters only if it may be the one."""
    found, damage = [], None
    for other in sorted(path.parent.glob("[!.]*"))[:MAX_FILES]:
        text = ""
        with suppress(UserError, OSError):
            text = read_text(other) if other != path and other.is_file() else ""
        try:
            with in_file(other):
                if acvp.recognises(text) and fits(tests := acvp.load(text)):
                    halves[other] = tests
                    found.append(other)
        except UserError as error:
            damage = error
    if damage and not found:
        raise damage
    return found
