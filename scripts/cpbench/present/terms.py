"""The words for metrics, and the form of numbers. An unlisted metric goes by its own name."""

from math import floor, log10

from cpbench.result.schema import WITH_TRANSFERS, Figure

# A label, and the work that is timed, in the order of a table's columns.
METRICS = {
    "stream": (
        "long stream",
        "4096 bytes that continue one stream, with no setup; on a device, many streams of 64 KB at "
        "once, each with a key that is expanded there",
    ),
    "packet40": ("40-byte packets", "IV setup and one packet"),
    "packet576": ("576-byte packets", "IV setup and one packet"),
    "packet1500": ("1500-byte packets", "IV setup and one packet"),
    "imix": ("IMIX", "the Internet mix: 7 packets of 40 bytes, 4 of 576 and 1 of 1500"),
    "agility": ("agility", "256 bytes from each of many keyed states, in shuffled order"),
    "encrypt_block": ("encrypt a block", "the cost of each block in one long call"),
    "decrypt_block": ("decrypt a block", "the cost of each block in one long call"),
    "block_latency": ("block latency", "one block a call, each the output of the one before"),
    "key_setup": ("key setup", "one call, with a new key"),
    "decrypt_key_setup": ("key setup to decrypt", "one call, with a new key"),
    "iv_setup": ("IV setup", "one call, with a new IV"),
    "message": ("whole message", "key setup, IV setup and one message"),
    "stream_rate": ("stream rate", "the long stream by the wall clock"),
    "decrypt_stream": ("long stream, decrypting", "on a device, a block cipher's other direction"),
    "decrypt_stream_rate": ("stream rate, decrypting", "the same by the wall clock"),
    "sustained_rate": ("sustained rate", "the long stream by the wall clock, for 20 ms on end"),
    "stream_loads": ("loads", "of the long stream's instructions, those that first read memory"),
    "stream_stores": ("stores", "of the long stream's instructions, those that first write it"),
    "stream_other": ("other instructions", "the rest of the long stream's instructions"),
    "code_bytes": ("code", "instructions and static data"),
    "state_bytes": ("state", "what the caller keeps for one key"),
    "stack_bytes": ("stack", "the deepest that any call reached"),
    "ram_bytes": ("RAM", "state, stack and static data in RAM"),
}
SHORT_LABELS = {"stream": "stream", **{f"packet{n}": f"{n} B" for n in (40, 576, 1500)}}
SHORT_LABELS |= {"stream_rate": "stream", "decrypt_stream_rate": "decrypting"}
_POSITIONS = {metric: position for position, metric in enumerate(METRICS)}


def label(metric: str, length: int | None = None, transfers: bool = False) -> str:
    if transfers:
        return f"{label(metric, length)}, {WITH_TRANSFERS}"
    if metric == "message" and length:
        return f"{size(length)} message"
    return METRICS[metric][0] if metric in METRICS else metric.replace("_", " ")


def short_label(metric: str, length: int | None = None) -> str:
    """For a heading that has its unit under it."""
    if metric == "message" and length:
        return size(length)
    return SHORT_LABELS.get(metric) or label(metric).removesuffix(" a block")


def position(metric: str) -> int:
    return _POSITIONS.get(metric, len(METRICS))


def size(length: int) -> str:
    return f"{length} B" if length % 1024 else f"{length // 1024} KB"


def number(value: float) -> str:
    """Keeps three significant digits, or more before the point: quiet figures repeat to that."""
    rounded = float(f"{value:.3g}")
    return f"{value:.{max(2 - floor(log10(rounded)), 0) if rounded else 0}f}"


def amount(figure: Figure) -> str:
    if figure.quality:
        return number(figure.value)
    # Exact, and so worth a digit more.
    whole = figure.value >= 999.95 or (figure.value % 1 == 0 and "/" not in figure.unit)
    return f"{figure.value:.0f}" if whole else f"{figure.value:#.4g}"


def interval(figure: Figure, dash: str = "-") -> str:
    return f"{number(figure.low)}{dash}{number(figure.high)}"


def times(ratio: float | None) -> str:
    return f"{number(ratio)}\N{MULTIPLICATION SIGN}" if ratio else ""
