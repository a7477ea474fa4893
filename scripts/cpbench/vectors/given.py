"""Shares out the vectors of the user's files among the selected ciphers, and accounts for all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cpbench.catalog.cipher import Cipher
from cpbench.errors import UserError, printable
from cpbench.paths import short
from cpbench.vectors.matching import Matcher, adapted
from cpbench.vectors.names import Subject
from cpbench.vectors.reading import in_file
from cpbench.vectors.vector import MAX_TOTAL_BYTES, Entry, FormatError, Unusable, Vector, VectorFile

_LISTED = 8


@dataclass(frozen=True)
class Choice:
    vectors: dict[str, list[Vector]]  # by the name of each cipher that was asked for
    summaries: list[str]


@dataclass
class _Account:
    """Of one file."""

    used: int = 0
    vectors: dict[str, list[Vector]] = field(default_factory=dict)
    text_bytes: Counter[str] = field(default_factory=Counter)
    passed_over: Counter[str] = field(default_factory=Counter)
    caveats: dict[str, None] = field(default_factory=dict)

    def use(self, entry: Entry, vectors: dict[str, Vector]) -> None:
        self.used += 1
        if entry.caveat:
            self.caveats[entry.caveat] = None
        for name, vector in vectors.items():
            self.vectors.setdefault(name, []).append(vector)
            self.text_bytes[name] += len(vector.text)
            if self.text_bytes[name] > MAX_TOTAL_BYTES:
                problem = f"more than the limit of {MAX_TOTAL_BYTES >> 20} MiB to encrypt"
                raise FormatError(entry.line, problem)


def choose(files: Sequence[VectorFile], ciphers: Sequence[Cipher]) -> Choice:
    """Each path that the user gave must yield a vector, or a wrong file would pass unnoticed."""
    matcher = Matcher(ciphers)
    choice = Choice({cipher.name: [] for cipher in ciphers}, [])
    by_given: dict[Path, list[VectorFile]] = {}
    for file in files:
        by_given.setdefault(file.given, []).append(file)

    for given, found in by_given.items():
        accounts = [(file, _account(file, matcher)) for file in found if file.format]
        if accounts and not any(account.used for _, account in accounts):
            held = sum((account.passed_over for _, account in accounts), Counter[str]())
            raise UserError(
                f"{short(given)}: no vector in it is for {_listed(choice.vectors, ' or ')}; "
                f"it holds {_counted(held) or 'none at all'}"
            )
        for file, account in accounts:
            choice.summaries.append(_summary(file, account))
            for name, vectors in account.vectors.items():
                choice.vectors[name] += vectors
        if ignored := [printable(file.path.name) for file in found if not file.format]:
            choice.summaries.append(
                f"{short(given)}: ignored, as no vector file: {_listed(ignored)}"
            )
    return choice


def _account(file: VectorFile, matcher: Matcher) -> _Account:
    account = _Account()
    groups: dict[tuple[Subject, int, int], list[Entry]] = {}
    for entry in file.entries:
        if isinstance(entry, Unusable):
            account.passed_over[entry.reason] += 1
        else:
            sizes = len(entry.vector.key), len(entry.vector.iv)
            groups.setdefault((entry.subject, *sizes), []).append(entry)
    with in_file(file.path):
        for group in groups.values():
            _share_out(group, matcher, account)
    return account


def _share_out(group: Sequence[Entry], matcher: Matcher, account: _Account) -> None:
    uses = matcher.uses(group)
    if isinstance(uses, str):
        account.passed_over[uses] += len(group)
        return
    if any(use.mirrors for use in uses):
        account.caveats["it prints each value last byte first, and was read so"] = None
    if not group[0].subject.name:
        account.caveats["it names no cipher, so it went by sizes"] = None
    for entry in group:
        forms = {use.cipher.name: adapted(entry, use) for use in uses}
        if vectors := {name: form for name, form in forms.items() if isinstance(form, Vector)}:
            account.use(entry, vectors)
        else:
            account.passed_over[str(forms[uses[0].cipher.name])] += 1


def _summary(file: VectorFile, account: _Account) -> str:
    used = f"used {account.used} vector{'' if account.used == 1 else 's'}"
    if shares := [f"{len(vectors)} for {name}" for name, vectors in account.vectors.items()]:
        used += f" ({', '.join(shares)})"
    passed = f"passed over {account.passed_over.total()}"
    if account.passed_over:
        passed += f" ({_counted(account.passed_over)})"
    return "; ".join([f"{short(file.path)} ({file.format}): {used} and {passed}", *account.caveats])


def _counted(reasons: Counter[str]) -> str:
    ranked = reasons.most_common()
    parts = [f"{count} {reason}" for reason, count in ranked[:_LISTED]]
    if rest := sum(count for _, count in ranked[_LISTED:]):
        parts.append(f"{rest} for {len(ranked) - _LISTED} more such reasons")
    return ", ".join(parts)


def _listed(names: Iterable[str], last: str = " and ") -> str:
    shown = list(names)
    if len(shown) > _LISTED + 1:
        shown[_LISTED:] = [f"{len(shown) - _LISTED} more"]
    return last.join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
