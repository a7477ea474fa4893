"""What object files and programs say about themselves: sizes, symbols and bytes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

# Loaded, but only for debuggers and the linker.
_NOT_CODE = (".eh_frame", ".note", ".sframe", ".ARM.exidx")


@dataclass(frozen=True)
class Sizes:
    code: int  # all that has to be stored: instructions, tables and initial values
    variables: int
    constants: int  # the tables among `code` that a part without a flash address space keeps in RAM


def object_sizes(objects: Iterable[Path]) -> Sizes | None:
    """None if the objects hold no machine code."""
    code = variables = constants = 0
    for path in objects:
        with path.open("rb") as file:
            try:
                elf = ELFFile(file)
            except ELFError:  # bitcode, under -flto
                return None
            for section in elf.iter_sections():
                flags, size = section["sh_flags"], section["sh_size"]
                if isinstance(section, SymbolTableSection):
                    common = (s for s in section.iter_symbols() if s["st_shndx"] == "SHN_COMMON")
                    variables += sum(symbol["st_size"] for symbol in common)
                elif flags & SH_FLAGS.SHF_ALLOC and not section.name.startswith(_NOT_CODE):
                    fixed = section.name.startswith((".rodata", ".data.rel.ro"))
                    code += size * (section["sh_type"] != "SHT_NOBITS")
                    variables += size * bool(flags & SH_FLAGS.SHF_WRITE and not fixed)
                    constants += size * fixed
    return Sizes(code, variables, constants) if code else None


def program(path: Path) -> "Program":
    """Reading the symbols takes longer than most launches."""
    return _program(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _program(path: Path, changed: int) -> "Program":
    return Program(path)


class Program:
    """A linked runner."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            elf = ELFFile(file)
            loaded = [s for s in elf.iter_segments() if s["p_type"] == "PT_LOAD"]
            self._segments = [(segment["p_vaddr"], segment.data()) for segment in loaded]
            self.stored_bytes: int = max(s["p_paddr"] + s["p_filesz"] for s in loaded if s.data())
            self.symbols: dict[str, int] = {
                symbol.name: symbol["st_value"]
                for section in elf.iter_sections()
                if isinstance(section, SymbolTableSection)
                for symbol in section.iter_symbols()
            }

    def read(self, address: int, length: int) -> bytes:
        for start, data in self._segments:
            if start <= address < start + len(data):
                return bytes(data[address - start : address - start + length])
        return b""
