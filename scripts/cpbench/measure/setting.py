"""Describes the machine, the targets and the clock of a run."""

import platform

from cpbench.discover.host import Cpu
from cpbench.discover.toolchain import emulator_version, missing_tool
from cpbench.measure.monitor import ContentionMonitor
from cpbench.model import Target
from cpbench.result.schema import ClockRecord, Machine, TargetRecord
from cpbench.runner.device import FoundDevice


def describe_machine(cpu: Cpu, label: str | None) -> Machine:
    try:
        system = platform.freedesktop_os_release().get("PRETTY_NAME")
    except OSError:
        system = None
    return Machine(
        label=label or platform.node() or "unnamed",
        cpu=cpu.name,
        signature=cpu.signature,
        stepping=cpu.stepping,
        microcode=cpu.microcode,
        core_kind=cpu.kind,
        features=" ".join(sorted(cpu.features)),
        architecture=platform.machine(),
        kernel=platform.release(),
        system=system,
        governor=cpu.governor,
        virtual=cpu.virtual,
    )


def describe_target(target: Target, device: FoundDevice | None = None) -> TargetRecord:
    return TargetRecord(
        summary=target.summary,
        architecture=target.architecture,
        emulator=None if missing_tool(target) else emulator_version(target),
        model=target.qemu.model if target.qemu else None,
        piece_bytes=target.piece_bytes,
        ram_bytes=target.simavr.ram_bytes if target.simavr else None,
        flash_bytes=target.simavr.flash_bytes if target.simavr else None,
        driver=f"{device.version}; {device.units} compute units" if device else None,
    )


def describe_clock(monitor: ContentionMonitor) -> ClockRecord:
    width, error = monitor.quiet_width, monitor.chain_error()
    return ClockRecord(
        basis=monitor.clock.basis,
        timer=monitor.clock.timer.name,
        timer_hz=monitor.clock.timer.hertz,
        cpus=tuple(sorted(monitor.cpus_used)),
        quiet_width=round(width, 3) if width else None,
        quiet_width_source=monitor.quiet.source if width else None,
        quiet_share=round(monitor.quiet_surveys / monitor.surveys, 3) if width else None,
        chain_error=round(error.value, 5) if error else None,
    )
