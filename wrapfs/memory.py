"""Refuse a computation that cannot fit in memory, before it allocates."""

import sys
from pathlib import Path

import psutil

_SURELY_FITS = 2**27  # bytes
_CONTROL_GROUPS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available() -> int:
    """Return how many more bytes the machine, the container and the ulimit allow this process."""
    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    for path in map(Path, _CONTROL_GROUPS):
        limit = path.read_text().strip() if path.is_file() else ""
        if limit.isdigit():
            room.append(int(limit) - used.rss)
    if sys.platform == "linux":
        soft_limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if soft_limit > 0:
            room.append(soft_limit - used.vms)
    return min(room)


def require(
    numbers: float, what: str, advice: str = "use fewer features, or a 'sample' of the rows"
) -> None:
    """Raise MemoryError unless there is room for this many double-precision numbers."""
    needed = 8 * numbers
    if needed <= _SURELY_FITS:
        return
    room = available()
    if needed > room:
        raise MemoryError(
            f"{what} needs about {needed / 2**30:.1f} GiB, and {room / 2**30:.1f} GiB is "
            f"free; {advice}, or run fewer --jobs"
        )
