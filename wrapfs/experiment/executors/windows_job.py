"""Job objects, through which Windows ends a process and its descendants together."""

import ctypes
import weakref
from ctypes import c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

_EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
_KILL_ON_CLOSE = 0x2000  # JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
_RIGHTS_TO_ASSIGN = 0x0101  # PROCESS_SET_QUOTA | PROCESS_TERMINATE

_windows: Any = ctypes  # the members that it has only there


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("user_times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set_sizes", c_size_t * 2),
        ("active_processes", c_uint32),
        ("affinity", c_size_t),
        ("priority_and_scheduling", c_uint32 * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (("basic", _BasicLimits), ("io", c_uint64 * 6), ("memory", c_size_t * 4))


class Job:
    """Holds a process and all that it starts. They end at `close`, or with this process."""

    def __init__(self, pid: int) -> None:
        job = c_void_p(_call("CreateJobObjectW", None, None))
        self.close = weakref.finalize(self, _call, "CloseHandle", job)
        limits = _ExtendedLimits(_BasicLimits(flags=_KILL_ON_CLOSE))
        size = ctypes.sizeof(limits)
        _call("SetInformationJobObject", job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
        process = c_void_p(_call("OpenProcess", _RIGHTS_TO_ASSIGN, False, pid))
        try:
            _call("AssignProcessToJobObject", job, process)
        finally:
            _call("CloseHandle", process)


def _call(name: str, *arguments: Any) -> int:
    """Call a function of Windows that returns 0 if it fails. A handle fits in a C int."""
    result = getattr(_windows.WinDLL("kernel32", use_last_error=True), name)(*arguments)
    if not result:
        raise _windows.WinError(_windows.get_last_error())
    return result
