"""Finds out which compilers and libraries are installed, and so whether a job can run here."""

import os
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from cpbench.catalog.implementation import Library
from cpbench.catalog.job import Job
from cpbench.catalog.target import Target, Toolchain
from cpbench.cpus import Cpu
from cpbench.errors import UserError
from cpbench.system import advice, output_of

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
    """Returns the target's compilers that work here. CPBENCH_CC replaces the host's."""
    toolchains = target.compilers
    if not target.backend.emulated and (chosen := _words("CPBENCH_CC")):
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
    """Returns the user's additions to every compiler line."""
    return _words("CPBENCH_CROSS_CFLAGS" if target.backend.emulated else "CPBENCH_CFLAGS")


def obstacle(job: Job, cpu: Cpu) -> str | None:
    """Returns why the job cannot run on this machine, or None."""
    impl, target = job.impl, job.target
    if impl.architectures and target.architecture not in impl.architectures:
        return f"written for {' or '.join(impl.architectures)}, and this is {target.architecture}"
    if not impl.architectures and not target.backend.runs_portable_code:
        return f"this target runs only code that is written for {target.architecture}"
    found = impl.foreign.obstacles if impl.foreign else {}
    if reason := _cpp_obstacle(job) or found.get("*") or found.get(target.name):
        return reason
    if impl.libraries and not target.is_native:
        return "libraries are timed only on the native target"
    features = target.specifics.features if target.backend.emulated else cpu.features
    if lacking := [feature for feature in impl.cpu_features if feature not in features]:
        return f"this CPU lacks {', '.join(lacking)}"
    missing = (missing_library(library, target.host, impl.has_cpp) for library in impl.libraries)
    return missing_tool(target) or next(filter(None, missing), None)


def _cpp_obstacle(job: Job) -> str | None:
    if not job.impl.has_cpp:
        return None
    if job.target.backend.emulated:
        return "C++ is built only for the targets that run on the host"
    for compiler in compilers(job.target.host):
        if output_of((compiler.command, "-xc++", "-fsyntax-only", "-"), _CPP_PROBE) is None:
            return f"no C++ compiler found ({advice('g++')})"
    return None


def missing_tool(target: Target) -> str | None:
    """Returns what the target needs and this machine lacks, with the package that has it."""
    if not compilers(target):
        first = target.compilers[0]
        problem = (
            "cannot make a program that runs there" if _version(first.command) else "not found"
        )
        return f"{first.command} {problem} ({advice(first.packages)})"
    return target.backend.missing(target)


def missing_library(library: Library, host: Target, cpp: bool = False) -> str | None:
    program = f"#include <{library.header}>\n{_EMPTY}"
    command = (compilers(host)[0].command, *extra_flags(host), f"-l{library.link}")
    if _builds((*command, *["-lstdc++"] * cpp), program, language="c++" if cpp else "c"):
        return None
    return f"{library.header} or lib{library.link} not found ({advice(library.package)})"


def sanitised(target: Target) -> bool:
    return any(flag.startswith("-fsanitize") for flag in extra_flags(target))


def _compiler(toolchain: Toolchain, target: Target) -> Compiler | None:
    command, version = toolchain.command, _version(toolchain.command)
    if not version:
        return None
    # The build runs in another folder, where a relative path would mean something else.
    command = str(Path(command).absolute()) if "/" in command else command
    flags = tuple(toolchain.flags.split())
    link_flags = (*target.link_flags.split(), *toolchain.link_flags.split())
    if sanitised(target) and not target.backend.emulated:  # a sanitiser needs the dynamic linker
        link_flags = tuple("-no-pie" if flag == "-static" else flag for flag in link_flags)

    # A compiler that is there may still lack the target's C library or its linker.
    program = _EMPTY if target.freestanding else f"#include <errno.h>\n{_EMPTY}"
    if target.is_native or _builds(
        (command, *flags, *link_flags), program, not target.backend.emulated
    ):
        return Compiler(command, version, flags, link_flags, toolchain.harmless_warning)
    return None


def _version(command: str) -> str | None:
    banner = output_of((command, "--version")) if shutil.which(command) else None
    return banner.splitlines()[0] if banner else None


@cache
def _builds(
    command: tuple[str, ...], program: str, and_runs: bool = False, language: str = "c"
) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        made = f"{folder}/probe"
        built = output_of(
            (command[0], "-w", f"-x{language}", "-", *command[1:], "-o", made), program
        )
        return built is not None and (not and_runs or output_of((made,)) is not None)


def _words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise UserError(f"{variable}: {error}") from None
