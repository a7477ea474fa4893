"""Reads the format of eSTREAM's vector files, and reads NESSIE's, its parent."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cpbench import paths
from cpbench.errors import UserError, printable
from cpbench.files import read_text
from cpbench.vectors.names import LONGEST_NAME, Subject, mode_in, name_in
from cpbench.vectors.scan import CUT_OFF, Line, Record, scan
from cpbench.vectors.vector import (
    DIGEST_BYTES,
    MAX_STREAM_BYTES,
    Entry,
    FormatError,
    Unusable,
    Vector,
)

# These see a line's start only, with each run of white space made one space.
_HEADING = re.compile(r"(.*vector ?#) ?([0-9]+) ?:", re.IGNORECASE)
_NAME = re.compile(r"primitive name ?:(.*)", re.IGNORECASE)
_SIZE = re.compile(r"(key|iv|block) size ?: ?([0-9]{1,6}) bits?", re.IGNORECASE)
_BY_DRIVER = re.compile(r"test vectors -- set|ecrypt stream cipher project|project nessie", re.I)
_END = "End of test vectors"

_RANGE = re.compile(r"stream ?\[ ?([0-9]{1,15}) ?\.\. ?([0-9]{1,15}) ?\]")
_SYNONYMS = {"plain": "plaintext", "cipher": "ciphertext"}
_ECHOES = {"decrypted": "plaintext", "encrypted": "ciphertext"}


@dataclass(frozen=True)
class _Section:
    """A file has one for each size of key and IV."""

    name: str | None = None
    key: int | None = None  # the sizes, in bits
    iv: int | None = None
    block: int | None = None


def shared_files(cipher_name: str) -> list[Path]:
    """Every file in testvectors/ that is named after the cipher."""
    return sorted(paths.TESTVECTORS.glob(f"{cipher_name}.*"))


def shared_vectors(cipher_name: str) -> list[Vector]:
    return [vector for file in shared_files(cipher_name) for vector in read_vectors(file)]


def read_vectors(path: Path) -> list[Vector]:
    """Of a file that is known to be in this format, and for which cipher."""
    try:
        entries = list(read(scan(read_text(path))))
        for entry in entries:
            if isinstance(entry, Unusable):
                raise FormatError(entry.line, f"a vector {entry.reason} cannot be used")
    except FormatError as error:
        raise UserError(f"{paths.short(path)}:{error.line}: {error}") from None
    if not entries:
        raise UserError(f"{paths.short(path)}: no vectors in eSTREAM's format")
    return [entry.vector for entry in entries if isinstance(entry, Entry)]


def recognises(lines: Sequence[Line]) -> bool:
    prose = (_words(line) for line in lines if line.kind == "prose")
    return any(_HEADING.fullmatch(words) or _NAME.match(words) for words in prose)


def read(lines: Sequence[Line]) -> Iterator[Entry | Unusable]:
    """A vector runs from its heading to the next line that is no field."""
    section, started, awaits_end = _Section(), False, False
    record: Record | None = None
    for line in lines:
        if record and line.kind == "field":
            record.add(line, _SYNONYMS.get(line.label))
        elif line.kind == "field" and (started or line.label == "key"):
            problem = f"{line.label} belongs to no vector; is the line above it damaged?"
            raise FormatError(line.number, problem)
        elif line.kind == "prose":
            if record:
                yield _entry(record, section)
            words, record = _words(line), None
            if heading := _HEADING.fullmatch(words):
                record, started = Record(line.number, printable(f"{heading[1]} {heading[2]}")), True
            else:
                section = _amended(section, words)
                ended = words.lower().startswith(_END.lower())
                awaits_end = not ended and (awaits_end or bool(_BY_DRIVER.search(words)))
    if record:
        yield _entry(record, section)
    if awaits_end or (started and _opens_more(lines[-1])):
        problem = f"the line `{_END}` is missing; {CUT_OFF} If it is an excerpt, add that line"
        raise FormatError(lines[-1].number, problem)


def _words(line: Line) -> str:
    return " ".join(line.text.split())[: 2 * LONGEST_NAME]


def _opens_more(line: Line) -> bool:
    """Whether this is the start of a heading."""
    words = _words(line).lower()
    opening = "set ".startswith(words) or words.startswith(("set ", "primitive", "key size"))
    return line.kind == "prose" and opening


def _amended(section: _Section, words: str) -> _Section:
    if name := _NAME.match(words):
        return _Section(name_in(name[1]))
    if size := _SIZE.fullmatch(words):
        sizes = {"key": section.key, "iv": section.iv, "block": section.block}
        return _Section(section.name, **sizes | {size[1].lower(): int(size[2])})
    return section


def _entry(record: Record, section: _Section) -> Entry | Unusable:
    record.check_size("key", section.key)
    record.check_size("iv", section.iv)
    if section.iv:
        record.need("iv")
    block_bytes = section.block // 8 if section.block else None
    subject = Subject(section.name, mode_in(section.name or ""), block_bytes, estream_style=True)

    spans = [label for label in record.fields if _RANGE.fullmatch(label)]
    iterated = [label for label in record.fields if label.startswith("iterated")]
    understood = {"key", "iv", "plaintext", "ciphertext", "xor-digest", *_ECHOES, *spans, *iterated}
    if unusable := record.beyond(understood):
        return unusable
    if spans:
        return Entry(record.line, subject, _stream(record, spans))

    entry = record.pair(subject, "plaintext", "ciphertext")
    for echo, original in _ECHOES.items():
        if echo in record and record.hex(echo) != record.hex(original):
            raise FormatError(record.need(echo).number, f"{echo} differs from the {original}")
    for label in iterated:
        if len(record.hex(label)) != len(record.hex("plaintext")):
            raise FormatError(record.need(label).number, f"{label} is not one block; {CUT_OFF}")
    if iterated and isinstance(entry, Entry):
        return replace(entry, caveat="its iterated values are not checked")
    return entry


def _stream(record: Record, spans: Sequence[str]) -> Vector:
    pieces = tuple(_piece(record.need(label)) for label in spans)
    key, digest = (record.need(label).hex() for label in ("key", "xor-digest"))
    record.check_size("xor-digest", 8 * DIGEST_BYTES, "the format")
    length = max(offset + len(piece) for offset, piece in pieces)
    return Vector(record.heading, key, record.hex("iv"), bytes(length), pieces, digest)


def _piece(line: Line) -> tuple[int, bytes]:
    first, last = map(int, re.findall("[0-9]+", line.label))
    if last >= MAX_STREAM_BYTES:
        problem = f"{line.label} is past the limit of {MAX_STREAM_BYTES >> 20} MiB"
        raise FormatError(line.number, problem)
    piece = line.hex()
    if not piece or len(piece) != last + 1 - first:
        raise FormatError(line.number, f"{line.label} has {len(piece)} bytes; {CUT_OFF}")
    return first, piece
