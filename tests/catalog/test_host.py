"""Reading CPUs from made-up /proc and /sys trees."""

import pytest

from cpbench.cpus import read_cpus, timing_cpus
from cpbench.errors import UserError

INTEL = """vendor_id\t: GenuineIntel
cpu family\t: 6
model\t\t: 151
model name\t: Core i5
stepping\t: 2
microcode\t: 0x2c
flags\t\t: aes avx2"""
ARM = "Features\t: asimd aes\nCPU implementer\t: 0x41\nCPU part\t: {}\nCPU revision\t: 1"


def cpus(root, paragraphs, devices=None):
    cpuinfo = "".join(f"processor\t: {n}\n{text}\n\n" for n, text in enumerate(paragraphs))
    files = {f"sys/devices/{name}": text for name, text in (devices or {}).items()}
    for number, name in (4, "cpu_core"), (10, "cpu_atom"):
        if listed := files.get(f"sys/devices/{name}/cpus"):
            pmu = f"sys/bus/event_source/devices/{name}"
            files |= {f"{pmu}/cpus": listed, f"{pmu}/type": number}
    for name, text in {"proc/cpuinfo": cpuinfo, **files}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return read_cpus(root, set(range(len(paragraphs))))


def timed_on(found, wanted=None):
    return [cpu.number for cpu in timing_cpus(found, wanted)]


def test_hybrid_intel_is_timed_on_its_p_cores(tmp_path):
    devices = {
        "cpu_core/cpus": "0-1,4",
        "cpu_atom/cpus": "2-3",
        "system/cpu/cpu0/topology/thread_siblings_list": "0-1",
        "system/cpu/cpu2/topology/thread_siblings_list": "2",
        "system/cpu/cpu0/cpufreq/scaling_governor": "powersave",
    }
    found = cpus(tmp_path, [INTEL] * 5, devices)
    assert [cpu.kind[0] for cpu in found] == list("PPEEP")
    assert [cpu.pmu for cpu in found] == [4, 4, 10, 10, 4]
    first = found[0]
    assert (first.name, first.signature) == ("Core i5", "GenuineIntel 6 151")
    assert (first.microcode, first.governor, first.virtual) == ("0x2c", "powersave", False)
    assert first.features == {"aes", "avx2"}
    assert first.has_sibling and not found[2].has_sibling
    assert (timed_on(found), timed_on(found, 3), timed_on(found[2:4])) == ([4, 1, 0], [3], [3, 2])
    with pytest.raises(UserError, match=r"--cpu 9: .* 0, 1, 2, 3, 4"):
        timing_cpus(found, 9)


def test_big_little_is_timed_on_its_big_cores(tmp_path):
    devices = {f"system/cpu/cpu{n}/cpu_capacity": c for n, c in enumerate([414, 1024, 1002, 414])}
    devices["system/cpu/cpu1/cpufreq/scaling_governor"] = "schedutil"
    found = cpus(tmp_path, [ARM.format(p) for p in ("0xd05", "0xd0b", "0xd0b", "0xd05")], devices)
    assert timed_on(found) == [2, 1]
    big = found[1]
    assert (big.kind, big.features, big.virtual) == ("0x41 0xd0b", {"asimd", "aes"}, False)


@pytest.mark.parametrize("paragraph", [INTEL + " hypervisor", ARM.format("0xd0c")])
def test_a_guest_is_recognised(paragraph, tmp_path):
    found = cpus(tmp_path, [paragraph] * 2)
    assert [(cpu.virtual, cpu.kind, cpu.governor) for cpu in found] == [(True, None, None)] * 2


def test_a_machine_that_says_nothing_is_unknown(tmp_path):
    (cpu,) = read_cpus(tmp_path, {3})
    assert (cpu.number, cpu.signature, cpu.features) == (3, "unknown", frozenset())
