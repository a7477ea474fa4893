"""Reads NIST's ACVP JSON, in which the questions and their answers are, as a rule, two files."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from cpbench.errors import printable
from cpbench.files import MAX_NESTING
from cpbench.vectors.names import PLAIN_MODES, Subject, mode_in, name_in
from cpbench.vectors.scan import CUT_OFF, MONTE_CARLO, Line, Record
from cpbench.vectors.vector import MAX_VECTORS, Entry, FormatError, Unusable

_START = re.compile(r"^[ \t]*(?:\[\s*)?\{", re.MULTILINE)
_MARK = re.compile(r'"(?:testGroups|vsId|acvVersion|vectorSetUrls)"\s*:', re.IGNORECASE)
_TEST_ID = re.compile(r'"tcId"\s*:\s*"?([0-9]{1,20})', re.IGNORECASE)
_LONGEST_TITLE = 4096
_OF_GROUPS = ("testtype", "keylen", "incremental", "incrementalcounter", "payloadlen")

Json = dict[str, Any]


@dataclass(frozen=True)
class Test:
    line: int
    fields: Json  # with those of its group and its vector set, all named in lower case


Tests = Mapping[tuple[str, str], Test]
"""By vsId and tcId."""


def recognises(text: str) -> bool:
    return bool(_START.search(text, 0, _LONGEST_TITLE) and _MARK.search(text))


def load(text: str) -> Tests:
    lines = _test_lines(text)
    tests: dict[tuple[str, str], Test] = {}
    document = _parse(text)
    for part in _objects(document if isinstance(document, list) else [document], "the file"):
        for group in _objects(part.get("testgroups", []), "testGroups"):
            common = {name: part.get(name) for name in ("algorithm", "vsid")}
            common |= {name: group[name] for name in _OF_GROUPS if name in group}
            for test in _objects(group.get("tests"), "tests"):
                number = printable(str(test.get("tcid"))[:20])
                line = lines[number].pop() if lines.get(number) else 1
                if "tcid" not in test or (str(part.get("vsid")), number) in tests:
                    raise FormatError(line, "each test needs a tcId of its own")
                tests[str(part.get("vsid")), number] = Test(line, common | test)
    return tests


def role(tests: Tests) -> Literal["prompt", "answers", "whole"]:
    if not any("testtype" in test.fields or "key" in test.fields for test in tests.values()):
        return "answers"
    answered = any({"pt", "ct"} <= test.fields.keys() for test in tests.values())
    return "whole" if answered else "prompt"


def belong_together(prompt: Tests, answers: Tests) -> bool:
    """NIST's own samples all have the same vsId, so the algorithm must agree too."""

    def algorithms(tests: Tests) -> set[str]:
        return {str(t.fields["algorithm"]).lower() for t in tests.values() if t.fields["algorithm"]}

    if prompt.keys().isdisjoint(answers):
        return False
    named = algorithms(prompt), algorithms(answers)
    return not all(named) or named[0] == named[1]


def read(prompt: Tests, answers: Tests, answers_name: str = "") -> Iterator[Entry | Unusable]:
    """The lines are those of the prompt."""
    for identity, test in prompt.items():
        answer = answers.get(identity, Test(0, {}))
        if answers and identity not in answers:
            raise FormatError(test.line, f"tcId {identity[1]} has no answer in {answers_name}")
        try:
            yield _entry(Test(test.line, answer.fields | test.fields), f"tcId {identity[1]}")
        except FormatError as error:
            also = f" (its answer is at {answers_name}:{answer.line})" if answers else ""
            raise FormatError(error.line, f"{error}{also}") from None


def _entry(test: Test, heading: str) -> Entry | Unusable:
    fields = test.fields
    name = re.sub("^acvp-", "", str(fields["algorithm"] or ""), flags=re.IGNORECASE)
    subject = Subject(name_in(name), mode_in(name))
    if reason := _obstacle(fields, subject):
        return Unusable(test.line, reason)

    record = Record(test.line, heading)
    for label in ("key", "iv", "pt", "ct"):
        if fields.get(label) is not None:
            if not isinstance(fields[label], str):
                raise FormatError(test.line, f"{label} is not a string of hex digits")
            record.add(Line(test.line, "field", fields[label], label))
    record.check_size("key", _number(test, "keylen"), "keyLen")
    if (bits := _number(test, "payloadlen")) is not None and bits % 8:
        return Unusable(test.line, "with a length that is not whole bytes")
    record.check_size("pt", bits, "payloadLen")
    return record.pair(subject, "pt", "ct")


def _obstacle(fields: Json, subject: Subject) -> str | None:
    if str(fields.get("testtype")).lower() == "mct" or "resultsarray" in fields:
        return MONTE_CARLO
    if subject.mode not in PLAIN_MODES or not ("key" in fields and fields.keys() & {"pt", "ct"}):
        return f"for {subject}"
    if any(str(fields.get(n)).lower() == "false" for n in ("incremental", "incrementalcounter")):
        return "with a counter that counts down"
    if subject.mode == "ctr" and not fields.get("iv"):
        return "with no IV, as the module under test chooses it"
    return None


def _number(test: Test, label: str) -> int | None:
    value = test.fields.get(label)
    return None if value is None else Line(test.line, "field", str(value), label).integer()


def _whole(number: str) -> str:
    return number.removesuffix(".0")


def _parse(text: str) -> object:
    found = _START.search(text, 0, _LONGEST_TITLE)
    title_lines = text.count("\n", 0, found.start()) if found else 0
    body = "\n" * title_lines + text[found.start() if found else 0 :]
    too_deep = FormatError(title_lines + 1, f"nested deeper than the limit of {MAX_NESTING}")

    def lowered(pairs: list[tuple[str, Any]]) -> Json:
        fields = {name.lower(): value for name, value in pairs}
        if len(fields) < len(pairs):
            line = _test_lines(text).get(str(fields.get("tcid")), [title_lines + 1])[-1]
            raise FormatError(line, "an object here gives one name twice")
        return fields

    try:
        # Numbers stay text, since a long one is slow to convert. Hex may be wrapped in a string.
        document = json.loads(
            body, object_pairs_hook=lowered, parse_int=str, parse_float=_whole, strict=False
        )
    except json.JSONDecodeError as error:
        at_end = "Unterminated" in error.msg or "\n" not in body[error.pos :].strip()
        problem = f"not valid JSON ({error.msg})" + (f"; {CUT_OFF}" if at_end else "")
        raise FormatError(error.lineno, problem) from None
    except RecursionError:
        raise too_deep from None
    if _nested_too_deep(document):
        raise too_deep
    return document


def _nested_too_deep(document: object) -> bool:
    level = [document]
    for _ in range(MAX_NESTING):
        level = [
            inner
            for outer in level
            if isinstance(outer, dict | list)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    return any(isinstance(inner, dict | list) for inner in level)


def _objects(value: object, name: str) -> list[Json]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise FormatError(1, f"{name} is not a list of objects, as it is in ACVP")
    return value


def _test_lines(text: str) -> dict[str, list[int]]:
    """The lines on which each tcId stands, last first. Python's parser keeps none."""
    found: list[tuple[str, int]] = []
    line, place = 1, 0
    for match in _TEST_ID.finditer(text):
        line, place = line + text.count("\n", place, match.start()), match.start()
        found.append((match[1], line))
        if len(found) > MAX_VECTORS:
            raise FormatError(line, f"more than the limit of {MAX_VECTORS:,} vectors")
    lines: dict[str, list[int]] = {}
    for number, line in reversed(found):
        lines.setdefault(number, []).append(line)
    return lines
