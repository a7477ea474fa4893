"""The program of a bundle, which runs on a host with nothing but the standard library.

Its request and its answer are JSON in hexadecimal, which no shell, template or terminal alters.
"""

import fcntl
import json
import os
import platform
import select
import shutil
import signal
import subprocess
import sys
import sysconfig
import zipfile
import zlib
from pathlib import Path
from typing import Any

MARK = "cpbench-answer:"


def describe() -> dict[str, object]:
    """What decides which Python packages run here."""
    library, version = platform.libc_ver()
    machine = sysconfig.get_platform().partition("-")[2]
    if sys.maxsize < 1 << 32:  # a 32-bit system may have a 64-bit kernel
        machine = {"x86_64": "i686", "aarch64": "armv7l"}.get(machine, machine)
    boot = Path("/proc/sys/kernel/random/boot_id")
    return {
        "platform": {
            "system": platform.system(),
            "machine": machine,
            "python": sys.version_info[:3],
            "glibc": int(version.split(".")[1]) if library == "glibc" else None,
        },
        "boot": boot.read_text().strip() if boot.exists() else None,
    }


def bench(bundle: str, folder: str, stamp: str, arguments: list[str]) -> dict[str, object]:
    # The node's name keeps apart hosts that share a home, even under one name in two inventories.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute()
    home = cache / "cpbench" / "lab" / f"{folder}-{zlib.crc32(os.fsencode(platform.node())):08x}"
    home.mkdir(parents=True, exist_ok=True)
    source, result, log = home / "source", home / "result.json", home / "log"

    with (home / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a run that has lost its connection may still be ending
        _unpack(bundle, source, stamp)
        result.unlink(missing_ok=True)
        settings = {"PYTHONPATH": str(source), "CPBENCH_BUILD": str(home / "build")}
        settings["PATH"] = f"{os.environ.get('PATH', os.defpath)}:{source / 'bin'}"  # for ninja
        with log.open("wb") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "cpbench", "bench", f"--out={result}", *arguments],
                cwd=source,
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
            )
        status = _wait(process)
        if result.exists():
            return {"result": result.read_text("utf-8")}
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
    ending = f"was killed ({signal.strsignal(-status)})" if status < 0 else f"ended with: {last}"
    return {"problem": f"the benchmark {ending} (its log there is {log})"}


def _wait(process: "subprocess.Popen[bytes]") -> int:
    """Ends the run if the connection closes, since nobody would get its result."""
    hangup = select.poll()
    hangup.register(sys.stdout, select.POLLERR | select.POLLHUP)
    while process.poll() is None:
        if hangup.poll(1000):  # seldom, for each wake-up may disturb a sample
            process.terminate()
            break
    return process.wait()


def _unpack(bundle: str, source: Path, stamp: str) -> None:
    """Unchanged source is left alone, so that its build is reused."""
    done = source / f"unpacked-{stamp}"
    if done.exists():
        return
    shutil.rmtree(source, ignore_errors=True)
    with zipfile.ZipFile(bundle) as archive:
        for member in archive.infolist():
            Path(archive.extract(member, source)).chmod(member.external_attr >> 16 & 0o777)
    done.touch()


def main() -> None:
    request: dict[str, Any] = json.loads(bytes.fromhex(sys.argv[1]))
    try:
        answer = bench(sys.argv[0], **request) if request else describe()
    except OSError as error:
        answer = {"problem": str(error)}
    print(f"\n{MARK}{zlib.compress(json.dumps(answer).encode()).hex()}.")


if __name__ == "__main__":
    main()
