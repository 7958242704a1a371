"""Compiled functions work after an upgrade, and with nowhere to cache them."""

import importlib
import sys
from pathlib import Path

import pytest
from numba import config

import wrapfs

SOURCE = """
from typing import NamedTuple
from wrapfs.numerics.compiled import compiled

class {name}(NamedTuple):
    value: int

@compiled()
def double(box):
    return 2 * box.value
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Write a version of a module over the last one, and import it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(config, "CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def install(name=None):
        if name:
            (tmp_path / "boxes.py").write_text(SOURCE.format(name=name))
        sys.modules.pop("boxes", None)
        importlib.invalidate_caches()
        return importlib.import_module("boxes")

    yield install
    sys.modules.pop("boxes", None)


def test_an_index_that_names_a_class_of_an_earlier_version_is_not_read(install):
    old = install("Old")
    assert old.double(old.Old(1)) == 2
    upgraded = install("Renamed")
    assert upgraded.double(upgraded.Renamed(2)) == 4
    again = install()
    assert again.double(again.Renamed(3)) == 6
    assert again.double.stats.cache_hits


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is elsewhere")
def test_with_nowhere_to_write(install, tmp_path, monkeypatch):
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # a file in a folder's place stops even root
    monkeypatch.setenv("XDG_CACHE_HOME", str(blocked))
    boxes = install("Box")
    assert boxes.double(boxes.Box(2)) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache is elsewhere")
def test_a_read_only_package_is_cached_in_the_users_folder(install, tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user"))
    boxes = install("Box")
    assert boxes.double(boxes.Box(2)) == 4
    again = install()
    assert again.double(again.Box(3)) == 6
    assert again.double.stats.cache_hits


def test_nothing_is_compiled_in_another_way():
    sources = Path(wrapfs.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if "njit" in path.read_text("utf-8")] == ["compiled.py"]
