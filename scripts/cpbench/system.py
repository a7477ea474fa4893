"""Asks the system's programs and its package manager what is there."""

import re
import shutil
import subprocess
from functools import cache


@cache
def output_of(command: tuple[str, ...], given: str = "") -> str | None:
    """Returns what the command prints, or None if it fails."""
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, errors="replace", timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout


def package_version(package: str) -> str | None:
    """Distributions patch libraries without changing the version that these report."""
    query = ("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Version}\n", package)
    found = re.search(r"^installed (\S+)", output_of(query) or "", re.MULTILINE)
    return found[1] if found else None


def advice(packages: str) -> str:
    """Says what to do about something that these Debian packages should provide."""
    if not shutil.which("apt"):
        return f"on Debian it comes with {packages}"
    if missing := [package for package in packages.split() if not package_version(package)]:
        return f"apt install {' '.join(missing)}"
    return f"though dpkg lists {packages}: check PATH and the CPBENCH_ variables"
