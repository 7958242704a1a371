"""Say what a run is waiting for, so that a slow task can be told from a hung one."""

import time
from collections.abc import Iterable
from dataclasses import dataclass

from wrapfs.terminal import tell

POLL_SECONDS = 1.0
FIRST_NOTICE_SECONDS = 30.0


@dataclass
class _Wait:
    since: float
    notice_after: float


class Waiting:
    """Names each thing once it has lasted half a minute, and again whenever that has doubled."""

    def __init__(self) -> None:
        self._waits: dict[object, _Wait] = {}

    def update(self, things: Iterable[object]) -> None:
        """Take all that the run now waits for, as tasks or texts, and name those that are due."""
        now = time.monotonic()
        self._waits = {
            thing: self._waits.get(thing) or _Wait(now, FIRST_NOTICE_SECONDS) for thing in things
        }
        for thing, wait in self._waits.items():
            seconds = now - wait.since
            if seconds >= wait.notice_after:
                lasted = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
                tell(f"Waiting for {thing}: {lasted} so far")
                wait.notice_after = 2 * seconds
