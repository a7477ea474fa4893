"""cpbench report"""

from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

from cpbench import paths
from cpbench.console import say
from cpbench.present.site.publish import owned
from cpbench.present.site.write import BASELINE, write_site
from cpbench.result.store import load_each


def add_options(parser: ArgumentParser, name: str) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE_OR_DIR")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the site's folder")
    parser.add_argument(
        "--baseline", metavar="IMPL", help=f"speed-ups are over this one (default: {BASELINE})"
    )


def run(options: Namespace) -> int:
    page = write_site(load_each(options.files, _is_download), options.out, options.baseline)
    say(f"report: {paths.short(page)}")
    return 0


def _is_download(file: Path) -> bool:
    """A site may share the folder of the results, and its JSON files are only tables."""
    return file in _owned(file.parent.parent)


@cache
def _owned(site: Path) -> set[Path]:
    return {site / name for name in owned(site)}
