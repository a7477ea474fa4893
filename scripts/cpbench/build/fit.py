"""Whether a runner fits the memory of an AVR part."""

from cpbench.build.elf import program
from cpbench.build.plan import Build

RAM_START = 0x800100  # as the linker numbers it

# What the harness takes of the stack, with the least that a cipher's call could. One that needs
# more than is left overflows, and the simulator says so.
STACK_BYTES = 64


def misfit(build: Build) -> str | None:
    target, part = build.job.target, build.job.target.simavr
    if not part:
        return None
    runner = program(build.runner)
    descriptor = runner.symbols[f"cpbench_{build.job.cipher.kind}"]
    state = int.from_bytes(runner.read(descriptor, 2), "little")
    static = runner.symbols["__heap_start"] - RAM_START
    ram = static + state + target.arena_bytes + STACK_BYTES

    excesses = []
    if runner.stored_bytes > part.flash_bytes:
        excess = runner.stored_bytes - part.flash_bytes
        excesses.append(f"{part.flash_bytes} bytes of flash by {excess} bytes")
    if ram > part.ram_bytes:
        excess = ram - part.ram_bytes
        excesses.append(
            f"{part.ram_bytes} bytes of RAM by at least {excess} bytes (state {state}, "
            f"static data {static}, buffers {target.arena_bytes}, stack {STACK_BYTES} or more)"
        )
    return f"does not fit: exceeds {', and '.join(excesses)}" if excesses else None
