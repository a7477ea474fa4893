"""cpbench show"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cpbench.present.formats import FORMATS, render
from cpbench.result.store import load_all


def add_options(parser: ArgumentParser, name: str) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE_OR_DIR")
    parser.add_argument("--format", choices=FORMATS, default="text")


def run(options: Namespace) -> int:
    print(render(load_all(options.files), options.format), end="")
    return 0
