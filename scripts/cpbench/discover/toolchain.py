"""Which compilers, emulators and libraries are installed, and so whether a job can run here."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from cpbench import __version__
from cpbench.discover.host import Cpu
from cpbench.errors import UserError, printable
from cpbench.model import Job, Library, Qemu, Target, Toolchain

SIMAVR = Library("simavr/sim_avr.h", "simavr", "libsimavr-dev")

NO_TRACER = "the tracer needs the Python package unicorn"

_EMPTY = "int main(void) { return 0; }\n"
_CPP_PROBE = "#include <cstddef>\n"


@dataclass(frozen=True)
class Compiler:
    command: str
    version: str
    flags: tuple[str, ...] = ()  # those that choose the target
    link_flags: tuple[str, ...] = ()
    harmless_warning: str | None = None


def compilers(target: Target) -> list[Compiler]:
    """Those of the target's that work here. CPBENCH_CC replaces those that run on the host."""
    toolchains = target.compilers
    if not target.emulated and (chosen := _words("CPBENCH_CC")):
        for command in chosen:
            if not _version(command):
                raise UserError(f"CPBENCH_CC: {command} is not a compiler that runs here")
        toolchains = tuple(replace(toolchains[0], command=c) for c in dict.fromkeys(chosen))
    for fallback in (False, True):
        tried = (_compiler(t, target) for t in toolchains if t.fallback == fallback)
        if found := [compiler for compiler in tried if compiler]:
            return found
    if target.is_native:
        raise UserError(f"no C compiler found ({advice('gcc')})")
    return []


def extra_flags(target: Target) -> list[str]:
    """The user's additions to every compiler line."""
    return _words("CPBENCH_CROSS_CFLAGS" if target.emulated else "CPBENCH_CFLAGS")


def chosen_device() -> str:
    """Empty, unless the user has named a driver or one of its devices."""
    choice = os.environ.get("CPBENCH_DEVICE", "")
    if not re.fullmatch(r"((cuda|opencl)(:(0|[1-9][0-9]{0,2}))?)?", choice):
        raise UserError(
            f"CPBENCH_DEVICE: {printable(choice)} is not cuda, opencl, cuda:N or opencl:N; "
            "`cpbench doctor` lists the devices once it is unset"
        )
    return choice


def obstacle(job: Job, cpu: Cpu) -> str | None:
    """Why the job cannot run on this machine, or None."""
    impl, target = job.impl, job.target
    if impl.architectures and target.architecture not in impl.architectures:
        return f"written for {' or '.join(impl.architectures)}, and this is {target.architecture}"
    if not impl.architectures and not target.runs_portable_code:
        return f"this target runs only code that is written for {target.architecture}"
    if reason := _cpp_obstacle(job) or _foreign_obstacle(job):
        return reason
    if impl.libraries and not target.is_native:
        return "libraries are timed only on the native target"
    features = target.specifics.features if target.emulated else cpu.features
    if lacking := [feature for feature in impl.cpu_features if feature not in features]:
        return f"this CPU lacks {', '.join(lacking)}"
    missing = (missing_library(library, target.host, impl.has_cpp) for library in impl.libraries)
    return missing_tool(target) or next(filter(None, missing), None)


def _cpp_obstacle(job: Job) -> str | None:
    if not job.impl.has_cpp:
        return None
    if job.target.emulated:
        return "C++ is built only for the targets that run on the host"
    for compiler in compilers(job.target.host):
        if _output((compiler.command, "-xc++", "-fsyntax-only", "-"), _CPP_PROBE) is None:
            return f"no C++ compiler found ({advice('g++')})"
    return None


def _foreign_obstacle(job: Job) -> str | None:
    obstacles = job.impl.foreign.obstacles if job.impl.foreign else {}
    return obstacles.get("*") or obstacles.get(job.target.name)


def missing_tool(target: Target) -> str | None:
    """What the target needs and this machine lacks, with the package that has it."""
    if not compilers(target):
        first = target.compilers[0]
        problem = (
            "cannot make a program that runs there" if _version(first.command) else "not found"
        )
        return f"{first.command} {problem} ({advice(first.packages)})"
    if target.simavr:
        return missing_library(SIMAVR, target.host)
    if target.qemu and not qemu_version(target.qemu):
        return f"{target.qemu.program} not found ({advice('qemu-user')})"
    if target.qemu and target.qemu.aligned_only and not unicorn_folder():
        return NO_TRACER
    return None


def advice(packages: str) -> str:
    """What to do on this system about something that these Debian packages should provide."""
    if not shutil.which("apt"):
        return f"on Debian it comes with {packages}"
    if missing := [package for package in packages.split() if not package_version(package)]:
        return f"apt install {' '.join(missing)}"
    return f"though dpkg lists {packages}: check PATH and the CPBENCH_ variables"


def missing_library(library: Library, host: Target, cpp: bool = False) -> str | None:
    program = f"#include <{library.header}>\n{_EMPTY}"
    command = (compilers(host)[0].command, *extra_flags(host), f"-l{library.link}")
    if _builds((*command, *["-lstdc++"] * cpp), program, language="c++" if cpp else "c"):
        return None
    return f"{library.header} or lib{library.link} not found ({advice(library.package)})"


def unicorn_folder() -> Path | None:
    """The Python package, for its C library and headers."""
    spec = find_spec("unicorn")
    return Path(spec.origin).parent if spec and spec.origin else None


def sanitised(target: Target) -> bool:
    return any(flag.startswith("-fsanitize") for flag in extra_flags(target))


def counting_qemu(target: Target) -> Qemu | None:
    """The QEMU that counts the target's instructions, even where it runs on the host itself."""
    if target.emulated or not target.specifics.call.endswith(".S") or sanitised(target):
        return target.qemu
    qemu = Qemu(f"qemu-{target.architecture.replace('i686', 'i386')}", "max")
    return qemu if qemu_version(qemu) else None


def checking_tools(target: Target) -> list[str | None]:
    """The versions of the tools that trace a runner, for its constant time and its counts."""
    programs = ["valgrind", qemu.program] if (qemu := counting_qemu(target)) else ["valgrind"]
    found = [_output((program, "--version")) for program in programs]
    return [*found, _unicorn_version()] if target.qemu else found


@cache
def _unicorn_version() -> str | None:
    return metadata.version("unicorn") if unicorn_folder() else None


def qemu_version(qemu: Qemu) -> str | None:
    found = re.search(r"version (\d+\.\S+)", _output((qemu.program, "--version")) or "")
    return found[1] if found else None


def emulator_version(target: Target) -> str | None:
    if target.machine:
        return f"cpbench {__version__}, framework/{target.machine.folder}"
    if target.qemu:
        return f"{target.qemu.program} {qemu_version(target.qemu)} -cpu {target.qemu.cpu}"
    return f"libsimavr {package_version(SIMAVR.package) or ''}".strip() if target.simavr else None


def package_version(package: str) -> str | None:
    """Distributions patch libraries without changing the version that these report."""
    query = ("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Version}\n", package)
    found = re.search(r"^installed (\S+)", _output(query) or "", re.MULTILINE)
    return found[1] if found else None


def _compiler(toolchain: Toolchain, target: Target) -> Compiler | None:
    command, version = toolchain.command, _version(toolchain.command)
    if not version:
        return None
    # The build runs in another folder, where a relative path would mean something else.
    command = str(Path(command).absolute()) if "/" in command else command
    flags = tuple(toolchain.flags.split())
    link_flags = (*target.link_flags.split(), *toolchain.link_flags.split())
    if sanitised(target) and not target.emulated:  # a sanitiser needs the dynamic linker
        link_flags = tuple("-no-pie" if flag == "-static" else flag for flag in link_flags)

    # A compiler that is there may still lack the target's C library or its linker.
    program = _EMPTY if target.qemu else f"#include <errno.h>\n{_EMPTY}"
    if target.is_native or _builds((command, *flags, *link_flags), program, not target.emulated):
        return Compiler(command, version, flags, link_flags, toolchain.harmless_warning)
    return None


def _version(command: str) -> str | None:
    banner = _output((command, "--version")) if shutil.which(command) else None
    return banner.splitlines()[0] if banner else None


@cache
def _builds(
    command: tuple[str, ...], program: str, and_runs: bool = False, language: str = "c"
) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        made = f"{folder}/probe"
        built = _output((command[0], "-w", f"-x{language}", "-", *command[1:], "-o", made), program)
        return built is not None and (not and_runs or _output((made,)) is not None)


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise UserError(f"{variable}: {error}") from None


@cache
def _output(command: tuple[str, ...], given: str = "") -> str | None:
    """What the command prints, or None if it fails."""
    try:
        done = subprocess.run(
            command, input=given, capture_output=True, errors="replace", timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout
