"""Groups things by a key, in the order in which the keys first appear."""

from collections.abc import Callable, Iterable
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    found: dict[K, list[T]] = {}
    for thing in things:
        found.setdefault(key(thing), []).append(thing)
    return found


def groups(things: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    return list(grouped(things, key).values())
