"""An implementation: first as its impl.toml gives it, and then as it was found."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from cpbench.catalog.cipher import Defines, Identifier, Sizes
from cpbench.toml_file import Name, OneLine, TomlTable

CPP_SUFFIXES = (".cc", ".cpp")


class Library(TomlTable, frozen=True):
    header: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_./+-]+\Z")]
    link: Name
    package: Name


class ImplementationFile(TomlTable, frozen=True, kw_only=True):
    ciphers: Annotated[tuple[OneLine, ...], Meta(min_length=1)]
    summary: OneLine = ""
    follows: OneLine | None = None
    constant_time: bool = False
    default: bool = True
    key_bits: Sizes | None = None  # where it takes only some of its cipher's
    iv_bits: Sizes | None = None
    architectures: tuple[Name, ...] = ()
    cpu_features: tuple[Name, ...] = ()
    libraries: tuple[Library, ...] = ()
    environment: dict[Identifier, OneLine] = {}
    generate: dict[Name, OneLine] = {}
    only_for: dict[Name, tuple[OneLine, ...]] = {}  # sources that not every cipher is built from
    variants: dict[Name, Defines] = {}


class Foreign(TomlTable, frozen=True, kw_only=True):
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
