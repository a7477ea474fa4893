"""cpbench compare"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from cpbench.console import say
from cpbench.errors import UserError
from cpbench.present.comparison import FORMATS, compare, render, summary
from cpbench.result.changes import DEFAULT_THRESHOLD
from cpbench.result.schema import Result
from cpbench.result.store import load_all


def add_options(parser: ArgumentParser, name: str) -> None:
    add = parser.add_argument
    add("a", type=Path, metavar="A", help="the earlier result")
    add("b", type=Path, metavar="B", help="the later result")
    add(
        "--threshold",
        type=_percent,
        default=DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="the largest difference that is no change (default: %(default)g)",
    )
    add("--metric", action="append", default=[], metavar="M", help="only this metric")
    add("--all", action="store_true", help="print every figure, not only headlines and changes")
    add("--format", choices=FORMATS, default="text")


def run(options: Namespace) -> int:
    comparison = compare(_one(options.a), _one(options.b), options.threshold, options.metric)
    print(render(comparison, options.format, options.all or bool(options.metric)), end="")
    if options.format in ("json", "csv"):
        say(summary(comparison))
    return int(comparison.regressions > 0)


def _one(place: Path) -> Result:
    result, *others = load_all([place])
    if others:
        raise UserError(f"{place} holds {len(others) + 1} results; name the file of one")
    return result


def _percent(text: str) -> float:
    digits = text.removesuffix("%")
    if not digits.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"{text} is not a percentage, such as 5 or 0.5")
    return float(digits)
