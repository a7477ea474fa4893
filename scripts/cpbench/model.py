"""Ciphers, implementations and targets: first as their TOML files give them, then as found."""

import platform
from dataclasses import dataclass
from fnmatch import fnmatchcase
from math import lcm
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

NAME_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9_.+-]*\Z"
LARGEST_PAGE = 1 << 16
CPP_SUFFIXES = (".cc", ".cpp")

Status = Literal["verified", "unverified", "failed", "skipped"]
Name = Annotated[str, Meta(pattern=NAME_PATTERN)]
Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*\Z")]
Line = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*\Z")]
Positive = Annotated[int, Meta(gt=0)]
Sizes = Annotated[tuple[Annotated[int, Meta(gt=0, multiple_of=8)], ...], Meta(min_length=1)]
Defines = dict[Identifier, int | Line]


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    """Something read from a file, in which an unknown key is an error."""


class Counter(Record, frozen=True):
    """The bytes of the IV that count blocks."""

    offset: int
    bytes: Positive
    order: Literal["big", "little"]


class CipherSettings(Record, frozen=True, kw_only=True):
    name: Name
    summary: Line
    key_bits: Sizes  # all are verified, and the first is timed
    iv_bits: Sizes | None = None  # a block cipher has none
    block_bytes: Positive
    counter: Counter | None = None
    known_as: tuple[Line, ...] = ()  # other names of its algorithm in vector files
    defines: Defines = {}
    default: bool = False


class FamilyFile(Record, frozen=True, kw_only=True):
    summary: Line
    ciphers: tuple[CipherSettings, ...]
    generate: dict[Name, Line] = {}


class Cipher(CipherSettings, frozen=True, kw_only=True):
    family: Path
    generate: dict[str, str]
    vector_files: tuple[Path, ...] = ()  # for a cipher that we do not know: those beside its code

    @property
    def kind(self) -> Literal["stream", "block"]:
        return "stream" if self.iv_bits else "block"

    @property
    def key_bytes(self) -> int:
        return self.key_bits[0] // 8

    @property
    def iv_bytes(self) -> int:
        return self.iv_bits[0] // 8 if self.iv_bits else 0


class Library(Record, frozen=True):
    header: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_./+-]+\Z")]
    link: Name
    package: Name


class ImplementationFile(Record, frozen=True, kw_only=True):
    ciphers: Annotated[tuple[Line, ...], Meta(min_length=1)]
    summary: Line = ""
    follows: Line | None = None
    constant_time: bool = False
    default: bool = True
    key_bits: Sizes | None = None  # where it takes only some of its cipher's
    iv_bits: Sizes | None = None
    architectures: tuple[Name, ...] = ()
    cpu_features: tuple[Name, ...] = ()
    libraries: tuple[Library, ...] = ()
    environment: dict[Identifier, Line] = {}
    generate: dict[Name, Line] = {}
    only_for: dict[Name, tuple[Line, ...]] = {}  # sources that not every cipher is built from
    variants: dict[Name, Defines] = {}


class Foreign(Record, frozen=True, kw_only=True):
    """What the build and the checks must know of code in eSTREAM's or SUPERCOP's format."""

    interface: Literal["estream", "supercop"]  # its adapter in framework/compat
    headers: tuple[Path, ...]  # those that declare it, the interface's own first
    arguments: tuple[str, ...] = ()  # the compiler's, without effect on speed
    joined: bool = False  # the sources are the parts of one file
    whole_cpu: bool = False  # it counts on the compiler to allow all instructions of the CPU
    key_bits: tuple[int, ...] = ()
    iv_bits: tuple[int, ...] = ()
    block_bytes: dict[str | None, int] = {}  # by variant
    obstacles: dict[str, str] = {}  # by the name of a target, or "*"
    failed_on: str | None = None  # if it builds nowhere: the target on which it ought to


class Implementation(ImplementationFile, frozen=True, kw_only=True):
    name: str
    folder: Path
    sources: tuple[Path, ...]
    added: bool
    origin: str | None = None  # of added code: its format, and how its cipher was found
    foreign: Foreign | None = None

    @property
    def has_cpp(self) -> bool:
        return any(source.suffix in CPP_SUFFIXES for source in self.sources)

    def takes_key(self, bits: int) -> bool:
        sizes = self.foreign.key_bits if self.foreign else self.key_bits
        return sizes is None or bits in sizes

    def takes_iv(self, bits: int) -> bool:
        sizes = self.foreign.iv_bits if self.foreign else self.iv_bits
        return sizes is None or bits in sizes


class Architecture(Record, frozen=True):
    names: tuple[str, ...]
    call: str
    stepper: str | None = None
    clock: tuple[str, ...] = ()
    features: dict[str, str] = {}


class ArchitecturesFile(Record, frozen=True):
    architectures: tuple[Architecture, ...]


class Toolchain(Record, frozen=True):
    command: str
    flags: str = ""
    link_flags: str = ""
    packages: str = ""
    fallback: bool = False
    harmless_warning: str | None = None


class Simavr(Record, frozen=True):
    part: Name
    ram_bytes: Positive
    flash_bytes: Positive


class Qemu(Record, frozen=True):
    program: str
    cpu: str
    aligned_only: bool = False
    model: Name | None = None


class Machine(Record, frozen=True):
    """A processor that is C code in the runner, and counts its own cycles."""

    folder: str  # under framework/, and on the implementations' include path
    basis: Literal["simulated", "modelled"]
    kernel_scope: Line  # what the figures for a block leave out
    translators: dict[str, str] = {}  # by a source's suffix: the script that makes C of it


class Device(Record, frozen=True):
    """A processor that the runner reaches through a driver, and times by the wall clock."""

    folder: str  # under framework/, and on the implementations' include path
    inherits: tuple[Line, ...] = ()  # globs of the variables that its drivers read


class TargetFile(Record, frozen=True, kw_only=True):
    summary: str
    architecture: str = platform.machine()
    portable: tuple[Name, ...] = ()
    compilers: Annotated[tuple[Toolchain, ...], Meta(min_length=1)]
    flags: tuple[str, ...]
    full_flags: tuple[str, ...] = ()
    full_portable_flags: tuple[str, ...] = ()
    link_flags: str = ""
    sources: tuple[str, ...]
    piece_bytes: Annotated[int, Meta(ge=64)] = 1 << 18
    brief_checks: bool = False
    timeout_seconds: float = 10
    simavr: Simavr | None = None
    qemu: Qemu | None = None
    machine: Machine | None = None
    device: Device | None = None


class Target(TargetFile, frozen=True, kw_only=True):
    name: str
    specifics: Architecture
    native: "Target | None" = None  # for a target other than that one

    @property
    def is_native(self) -> bool:
        return self.native is None

    @property
    def host(self) -> "Target":
        """The target that builds the simulators."""
        return self.native or self

    @property
    def emulated(self) -> bool:
        return bool(self.simavr or self.qemu or self.machine)

    @property
    def runs_portable_code(self) -> bool:
        """Otherwise plain C would run on the host, and be credited to the target."""
        return not (self.machine or self.device)

    @property
    def is_timed_on_cpu(self) -> bool:
        return not (self.emulated or self.device)

    @property
    def translators(self) -> dict[str, str]:
        """As paths under framework/."""
        if not (machine := self.machine):
            return {}
        return {suffix: f"{machine.folder}/{name}" for suffix, name in machine.translators.items()}

    @property
    def freestanding(self) -> bool:
        """Whether it has no C library at all."""
        return "-nostdlib" in self.link_flags.split()

    @property
    def margin_bytes(self) -> int:
        """Watched on either side of a buffer."""
        return min(self.piece_bytes // 32, 32)

    @property
    def arena_bytes(self) -> int:
        """Two buffers with their margins and room to shift, in whole pages if there are any."""
        least = 2 * (self.piece_bytes + 3 * self.margin_bytes)
        return least if self.simavr else least + -least % LARGEST_PAGE


@dataclass(frozen=True, eq=False)
class Job:
    """One implementation of one cipher on one target: a row of the tables."""

    target: Target
    cipher: Cipher
    impl: Implementation
    variant: str | None = None
    incidental: bool = False  # tried on this target unasked, so not building there is no failure

    @property
    def name(self) -> str:
        name = f"{self.cipher.name}/{self.impl.name}"
        return f"{name}:{self.variant}" if self.variant else name

    @property
    def title(self) -> str:
        return f"{self.name} on {self.target.name}"

    @property
    def is_reference(self) -> bool:
        return self.impl.name == "ref" and not self.impl.added and self.target.is_native

    @property
    def call_bytes(self) -> int:
        """Every call of a message but the last has a multiple of this length."""
        blocks = self.impl.foreign.block_bytes if self.impl.foreign else {}
        return lcm(self.cipher.block_bytes, blocks.get(self.variant, 1))

    @property
    def one_shot(self) -> bool:
        """Whether a message has to be a single call, which then includes key and IV setup."""
        return self._interface == "supercop"

    @property
    def longest_call(self) -> int | None:
        """Where the implementation's own interface has narrower lengths than ours."""
        return (1 << 32) - 1 if self._interface == "estream" else None

    @property
    def _interface(self) -> str | None:
        return self.impl.foreign.interface if self.impl.foreign else None

    @property
    def may_outgrow_stack(self) -> bool:
        """Portable code that is too large for a small part is not at fault, unless its author
        has asked for that part."""
        return self.incidental or not (self.impl.architectures or self.impl.added)

    def takes(self, key_bytes: int, iv_bytes: int) -> bool:
        """An implementation may offer only some of its cipher's sizes."""
        return self.impl.takes_key(8 * key_bytes) and self.impl.takes_iv(8 * iv_bytes)

    def uses(self, source: Path) -> bool:
        patterns = self.impl.only_for.get(source.name, ("*",))
        return any(fnmatchcase(self.cipher.name, pattern) for pattern in patterns)
