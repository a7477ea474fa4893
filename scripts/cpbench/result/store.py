"""Saves result files, whole and never over another, and opens them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import msgspec

from cpbench import paths
from cpbench.console import say
from cpbench.errors import UserError, printable
from cpbench.files import read_text, staged
from cpbench.result.schema import FORMAT, FORMAT_VERSION, Result


class ForeignFileError(UserError):
    """Sound JSON, of some other kind."""


class _Header(msgspec.Struct):
    format: object = None
    format_version: object = None


def slug(label: str) -> str:
    """Any text, as a harmless part of a file's name."""
    return re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")[:40] or "machine"


def default_path(result: Result, folder: Path) -> Path:
    label = slug(result.machine.label)
    return folder / f"{result.date:%Y%m%d-%H%M%S}-{label}-{slug(result.run_id)[:6]}.json"


def check_destination(path: Path) -> None:
    """Before a run, so that minutes of work do not end with nowhere to go."""
    if os.path.lexists(path) and not _is_placeholder(path):
        raise UserError(f"{paths.short(path)} exists, and results are never overwritten")
    try:
        with staged(path, b""):
            pass
    except OSError as error:
        raise UserError(f"cannot write in {paths.short(path.parent)}: {error.strerror}") from None


def save(result: Result, path: Path) -> Path:
    """Returns where it went: under a numbered name, if `path` has been taken meanwhile."""
    data = msgspec.json.format(msgspec.json.encode(result), indent=1) + b"\n"
    with staged(path, data) as temporary:
        names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
        return next(name for name in names if _claim(temporary, name))


def _claim(temporary: Path, path: Path) -> bool:
    try:
        os.link(temporary, path)  # unlike a rename, this fails if the name is taken
    except OSError:  # it is, or the file system has no hard links
        if os.path.lexists(path) and not _is_placeholder(path):
            return False
        temporary.replace(path)
    return True


def _is_placeholder(path: Path) -> bool:
    """An empty file, such as mktemp makes, holds nothing to lose."""
    return path.is_file() and not path.is_symlink() and path.stat().st_size == 0


def load(path: Path) -> Result:
    return parse(read_text(path), paths.short(path))


def parse(text: str, where: str) -> Result:
    try:
        header = _header(text)
        if header.format != FORMAT:
            raise ForeignFileError(f"{where}: not a cpbench result file{_hint(text)}")
        version = header.format_version
        if isinstance(version, int | float) and version > FORMAT_VERSION:
            raise UserError(f"{where}: format {version} is newer than this cpbench; upgrade it")
        if isinstance(version, int) and version < 1:
            raise UserError(f"{where}: no cpbench has written format {version}")
        return _result(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{where}: not a whole cpbench result file ({error})") from None


def _result(text: str) -> Result:
    try:
        return msgspec.json.decode(text, type=Result)
    except msgspec.ValidationError:  # perhaps only 128.0 for 128, which JSON Schema allows
        return msgspec.convert(msgspec.json.Decoder(float_hook=_plainest).decode(text), Result)


def _plainest(token: str) -> float:
    number = msgspec.json.decode(token, type=float)
    return int(number) if number.is_integer() else number


def _header(text: str) -> _Header:
    """An empty one for sound JSON that is no object."""
    try:
        return msgspec.json.decode(text, type=_Header)
    except msgspec.ValidationError:
        msgspec.json.decode(text, type=msgspec.Raw)
        return _Header()


def _hint(text: str) -> str:
    rows = text.lstrip().startswith("[") and '"metric"' in text[:2000]
    return (
        "; these look like rows from `cpbench show`, so give the file they came from"
        if rows
        else ""
    )


def result_files(places: Iterable[Path]) -> list[Path]:
    """The files given, and the .json files in and under the folders given."""
    return [file for place in places for file in (_search(place) if place.is_dir() else [place])]


def _search(folder: Path) -> Iterator[Path]:
    """Hidden names are other programs' business, such as the ._ files that macOS leaves.

    A site's files are not results of their own: a run that was deleted must not return from there.
    """
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            if path.suffix.lower() == ".json":
                yield path
        elif (path / "index.html").exists():
            say(f"passed over {paths.short(path)}: it is a web site")
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up would never end
            yield from _search(path)


def distinct(results: Iterable[Result]) -> list[Result]:
    """The same run given twice counts once."""
    kept: dict[str, Result] = {}
    for result in results:
        if (first := kept.setdefault(result.run_id, result)) != result:
            run, label = printable(first.run_id), printable(first.machine.label)
            say(f"two files differ, but both hold run {run}; the first counts, from {label}")
    return list(kept.values())


def load_readable(folder: Path) -> Iterator[Result]:
    """After a run, when one bad file must not cost the site."""
    for file in result_files([folder]):
        try:
            yield load(file)
        except UserError as error:
            say(f"left out of the report: {error}")


def load_each(
    places: Sequence[Path], but: Callable[[Path], bool] | None = None
) -> Iterator[Result]:
    """One at a time, so that hundreds of files need little memory.

    A file that is named must be a result. In a folder, other JSON may lie beside them.
    """
    found = False
    for file in result_files(places):
        if file not in places and but and but(file):
            continue
        try:
            yield load(file)
            found = True
        except ForeignFileError as error:
            if file in places:
                raise
            say(f"passed over {error}")
    if not found:
        where = ", ".join(map(str, places))
        raise UserError(f"no result files in {where}; `cpbench bench` makes one")


def load_all(places: Sequence[Path]) -> list[Result]:
    return distinct(load_each(places))
