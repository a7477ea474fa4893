"""Prints raw readings of one build's long stream, as a recording for tests/measure/recorded/.

python scripts/tools/record.py aes128-ctr/aesni > tests/measure/recorded/HOST-aesni.txt
"""

import sys
import time
from contextlib import ExitStack

from cpbench import paths
from cpbench.build.execute import run_builds
from cpbench.build.plan import plan_builds
from cpbench.catalog.load import load_catalog
from cpbench.catalog.selection import select
from cpbench.cpus import allowed_cpus
from cpbench.measure.cells import COUNTED_A_SECOND, Cell
from cpbench.measure.metrics import metrics, prepare
from cpbench.measure.monitor import monitoring, plan_chain
from cpbench.measure.samples import convert
from cpbench.measure.schedule import PROCESSES
from cpbench.runner.launch import launch

TURNS = 80


def main(name: str) -> None:
    work, catalog, cpus = paths.work_folder(), load_catalog(), allowed_cpus()[-1:]
    build = chain = plan_chain(catalog.targets[0], work)
    if name != "known-chain":
        build = plan_builds(select(catalog, [name], ["native"])[0], False, work)[0]
    run_builds([chain, build], work, lambda *_: None)

    with monitoring(chain, cpus, work) as monitor, monitor.following(), ExitStack() as alive:
        clock, cell, lines = monitor.clock, Cell(metrics(build.job)[0]), list[str]()
        runners = [alive.enter_context(launch(build)) for _ in range(PROCESSES)]
        for runner in runners:
            monitor.set_clock(runner, clock)
            prepare(runner, build.job.cipher, 1)
        while len(lines) < TURNS:
            runner, window = runners[len(lines) % PROCESSES], cell.window
            readings = runner.take_turn(cell.metric.workload, cell.metric.call_bytes, 1, window)
            lines.append(" ".join(",".join(map(str, reading[:6])) for reading in readings))
            if cell.fit(convert(readings, clock, window.calls), clock):
                lines.clear()
            until = time.monotonic() + 1 / COUNTED_A_SECOND
            while time.monotonic() < until:
                monitor.survey()

    print(f"# {name} ({build.line}), long stream, on {cpus[0].name} ({cpus[0].signature}).")
    print(f"# A line is a turn, quiet or not. {PROCESSES} processes take them in rotation.")
    print("# A sample, in ticks: the fields of Reading in runner/protocol.py, up to `empty`.")
    print("clock", clock.timer.hertz, clock.timer.step, clock.latency_loops, clock.throughput_loops)
    print(f"calls {cell.window.calls}", *lines, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
