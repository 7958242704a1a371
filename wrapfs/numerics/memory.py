"""Refuse a computation that cannot fit in memory, before it allocates."""

import sys
from pathlib import Path

import psutil

_SURELY_FITS = 2**27  # bytes
_CONTROL_GROUPS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available() -> int:
    """The bytes that this process can still take: of the machine, its container and its ulimit."""
    used, room = psutil.Process().memory_info(), [psutil.virtual_memory().available]
    for path in map(Path, _CONTROL_GROUPS):
        if path.is_file() and (limit := path.read_text().strip()).isdigit():
            room.append(int(limit) - used.rss)
    if sys.platform == "linux" and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(cap - used.vms)
    return min(room)


def require(
    numbers: float, what: str, advice: str = "use fewer features, or a 'sample' of the rows"
) -> None:
    """Raise MemoryError unless there is room for this many double-precision numbers."""
    if 8 * numbers > _SURELY_FITS and 8 * numbers > (room := available()):
        raise MemoryError(
            f"{what} needs about {8 * numbers / 2**30:.1f} GiB, and {room / 2**30:.1f} GiB is "
            f"free; {advice}, or run fewer --jobs"
        )
