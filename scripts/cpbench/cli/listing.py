"""cpbench list"""

from argparse import ArgumentParser, Namespace

from cpbench.build.toolchain import obstacle
from cpbench.catalog.selection import select
from cpbench.cli.options import add_selection
from cpbench.cpus import allowed_cpus
from cpbench.importers.adopt import catalog_with
from cpbench.present.formats import text_table
from cpbench.present.table import plain


def add_options(parser: ArgumentParser, name: str) -> None:
    add_selection(parser)


def run(options: Namespace) -> int:
    cpu = allowed_cpus()[0]
    rows = []
    catalog = catalog_with(options.add, options.as_cipher, options.target)
    for job in select(catalog, options.select, options.target, everything=True):
        reason = obstacle(job, cpu)
        when = "by default" if job.cipher.default and job.impl.default else "when selected"
        rows.append(
            (job.name, job.target.name, f"no: {reason}" if reason else when, job.impl.summary)
        )
    columns = ("cipher/implementation", "target", "runs", "summary")
    print(text_table(plain("Implementations", columns, rows)), end="")
    return 0
