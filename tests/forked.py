"""A command in a fork of the test's process, which saves the imports of a new interpreter."""

import os
import sys
import tempfile
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import pytest


class Forked:
    def __init__(self, process, stderr):
        self.pid = process.pid
        self._process = process
        self._stderr = stderr

    def wait(self):
        self._process.join(120)
        return self._process.exitcode

    def kill(self):
        self._process.kill()

    @property
    def errors(self):
        return self._stderr.read_text()


@contextmanager
def forked(command, arguments):
    """Start a Click command, and kill it at the end of the block if it still runs."""
    if sys.platform != "linux":
        pytest.skip("forking is safe only on Linux")
    descriptor, name = tempfile.mkstemp(".stderr", dir=".")

    def run():
        os.dup2(descriptor, 2)
        sys.stderr = os.fdopen(descriptor, "w", buffering=1)
        command(arguments)

    process = get_context("fork").Process(target=run)
    process.start()
    os.close(descriptor)
    try:
        yield Forked(process, Path(name))
    finally:
        process.kill()
        process.join()
