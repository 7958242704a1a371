"""Objects from Python, packed for the workers. No pickle is ever stored, or read from a file."""

import io
import pickle
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from wrapfs.experiment.cache.code import is_users_file


@dataclass(frozen=True)
class Pickle:
    content: bytes
    modules: set[str]  # that it needs
    holds_code: bool  # a class or function that no file defines, as in a notebook, or a lambda


def pickled(value: Any) -> Pickle:
    content = io.BytesIO()
    pickler = _Pickler(content)
    pickler.dump(value)
    return Pickle(content.getvalue(), pickler.modules, pickler.holds_code)


def copier(value: Any) -> Callable[[], Any]:
    """Return a function that copies a value as it is now, for use in this process.

    A user's function is copied with the variables that it reads. Classes and modules are shared,
    since unpickling a notebook's class would change the original.
    """
    shared: list[Any] = []

    class Packer(cloudpickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            if not isinstance(part, type | ModuleType):
                return None
            shared.append(part)
            return len(shared) - 1

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, position: int) -> Any:
            return shared[position]

    names = pickled(value).modules - cloudpickle.list_registry_pickle_by_value()
    files = {name: getattr(sys.modules.get(name), "__file__", None) for name in names}
    content = io.BytesIO()
    with ExitStack() as cleanup:
        for name, file in files.items():
            if file and is_users_file(file):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                cleanup.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
        Packer(content).dump(value)
    return lambda: Unpacker(io.BytesIO(content.getvalue())).load()


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()
        self.holds_code = False

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type | FunctionType):
            self.modules.add(value.__module__ or "__main__")
            self.holds_code |= reduced is not NotImplemented
        elif isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        return reduced
