"""Replaces a site only with a whole one, and touches no file that it did not write."""

import fcntl
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cpbench.errors import STOP_SIGNALS, UserError
from cpbench.files import replace_file
from cpbench.paths import short

MANIFEST = "cpbench-files.txt"
STAGE = ".cpbench-new"
_HEADING = "# cpbench report wrote these files, and replaces or removes only these."


def owned(folder: Path) -> set[str]:
    """The files of the site in `folder`. A line that leads out of the folder is not believed."""
    try:
        names = (folder / MANIFEST).read_text("ascii", errors="replace").splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return set()
    if names[:1] != [_HEADING]:
        return set()
    inside = {name for name in names[1:] if not {"", ".", ".."} & set(name.split("/"))}
    return {MANIFEST} | {name for name in inside if name.isprintable() and name.count("/") < 2}


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files become the site if the block ends well.

    It lies within `folder`, which may be a mount point or the only place that can be written.
    """
    if os.path.lexists(folder) and not folder.is_dir():
        raise UserError(f"{short(folder)} is not a folder; choose another --out")
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    stage, lock = folder / STAGE, os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems lock no folders
            fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(stage, ignore_errors=True)  # what a killed build left
        stage.mkdir()
        try:
            yield stage
            _swap(stage, folder)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    folder.rmdir()
    finally:
        os.close(lock)


def _swap(stage: Path, folder: Path) -> None:
    new = {str(path.relative_to(stage)) for path in stage.rglob("*") if path.is_file()}
    old = owned(folder)
    subfolders = {name.partition("/")[0] for name in new | old if "/" in name}
    _check_way(folder, (new | {MANIFEST}) - old, new | old, subfolders)

    mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        _list(folder, new | old)  # first, so that even a power cut leaves no file disowned
        for name in subfolders:
            (folder / name).mkdir(exist_ok=True)
        # What a page refers to arrives before it, and the front page last.
        for name in sorted(new, key=lambda name: (name == "index.html", name.endswith(".html"))):
            (stage / name).replace(folder / name)
        for name in old - new - {MANIFEST}:
            (folder / name).unlink(missing_ok=True)
        for name in subfolders:
            with suppress(OSError):  # unless it is empty
                (folder / name).rmdir()
        _list(folder, new)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _check_way(folder: Path, unclaimed: set[str], files: set[str], subfolders: set[str]) -> None:
    blocked = [name for name in unclaimed if os.path.lexists(folder / name)]
    blocked += (name for name in files if (folder / name).is_dir())
    for name in subfolders:
        path = folder / name
        if path.is_symlink() or (path.exists() and not path.is_dir()):
            blocked.append(name)
        elif path.exists() and not os.access(path, os.W_OK | os.X_OK):
            raise UserError(f"cannot write in {short(path)}; the old site is unchanged")
    if blocked:
        raise UserError(
            f"{short(folder / min(blocked))} is in the way, and is not listed in {MANIFEST} as "
            "part of a cpbench site; move it, or choose another --out"
        )


def _list(folder: Path, names: set[str]) -> None:
    lines = [_HEADING, *sorted(names - {MANIFEST})]
    replace_file(folder / MANIFEST, "".join(f"{line}\n" for line in lines).encode())
