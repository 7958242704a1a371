"""Stopping in good order on Ctrl-C and SIGTERM."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_CLEANUP_SECONDS = 3.0
_DEFAULTS: dict[int, Any] = {
    signal.SIGINT: signal.default_int_handler,
    signal.SIGTERM: signal.SIG_DFL,
}


@contextmanager
def orderly_stop(then_exits: bool = False) -> Iterator[None]:
    """Turn SIGINT and SIGTERM into exceptions, and ignore repeats while the cleanup runs.

    A handler that the caller has set, or an ignored signal, is left as it is. If the process
    `then_exits`, a late repeat is ignored too, as it would change the exit status.
    """
    last = -_CLEANUP_SECONDS

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal last
        if time.monotonic() - last < _CLEANUP_SECONDS:
            return
        last = time.monotonic()
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [n for n in _DEFAULTS if in_main_thread and signal.getsignal(n) == _DEFAULTS[n]]
    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        stopped = last > -_CLEANUP_SECONDS
        for number in taken:
            if signal.getsignal(number) is stop:
                handler = signal.SIG_IGN if stopped and then_exits else _DEFAULTS[number]
                signal.signal(number, handler)
