"""Import and build the classes that a config names with `class:`. This runs the user's code."""

import importlib
import inspect
import sys
from pathlib import Path
from typing import Any

from wrapfs.errors import InputError, unknown

_active: list[Path] = []  # the config folder that is on sys.path, if there is one


def _activate(folder: Path) -> None:
    """Make `folder` importable, and forget the last one: both may have a module of one name."""
    if _active == [folder]:
        return
    if _active:
        previous = _active.pop()
        if str(previous) in sys.path:
            sys.path.remove(str(previous))
        for name in modules_from(previous):
            del sys.modules[name]
    _active.append(folder)
    sys.path.insert(0, str(folder))


def modules_from(folder: Path) -> dict[str, Path]:
    """The files of the loaded modules that were found in `folder`, by module name."""
    found = {}
    for name, module in list(sys.modules.items()):
        file, top = getattr(module, "__dict__", {}).get("__file__"), name.partition(".")[0]
        inside = isinstance(file, str) and file.startswith(str(folder / top))
        if inside and top != "wrapfs":
            found[name] = Path(str(file))
    return found


def import_class(dotted: str, folder: Path) -> type:
    module_name, _, class_name = str(dotted).replace(":", ".").rpartition(".")
    if not module_name:
        raise InputError(f"expected a class as module.Class, not {dotted!r}")
    _activate(folder)
    if module_name not in sys.modules:
        importlib.invalidate_caches()
    # Bytecode is checked by the second, and a stale copy would be cached as the edited class.
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot import {module_name!r} from {folder} or the installed packages: "
            f"{type(error).__name__}: {error}"
        ) from None
    finally:
        sys.dont_write_bytecode = writing
    if not isinstance(found := getattr(module, class_name, None), type):
        classes = [name for name, value in vars(module).items() if isinstance(value, type)]
        source = getattr(module, "__file__", module_name)
        raise InputError(f"{source}: {unknown('class', class_name, classes)}")
    return found


def instantiate(dotted: str, params: dict[str, Any], folder: Path) -> Any:
    """Build an estimator. A value of the form {class: ..., params: ...} is built in turn."""
    cls = import_class(dotted, folder)
    if not all(hasattr(cls, name) for name in ("fit", "get_params", "set_params")):
        raise InputError(
            f"{dotted} should be a scikit-learn estimator: a subclass of BaseEstimator with fit()"
        )
    values = {key: _value(value, folder) for key, value in params.items()}
    accepted = inspect.signature(cls).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in accepted.values())
    direct = {key: value for key, value in values.items() if "__" not in key}
    for key in direct:
        if key not in accepted and not takes_any:
            raise InputError(unknown(f"{cls.__name__} parameter", key, accepted))
    try:
        estimator = cls(**direct)
        known = estimator.get_params()
    except Exception as error:
        raise InputError(f"cannot build {dotted}: {type(error).__name__}: {error}") from None
    for key in values.keys() - known.keys():  # cloning would drop it silently
        hint = "; get_params() does not see **kwargs" if key in direct else ""
        raise InputError(unknown(f"{cls.__name__} parameter", key, known) + hint)
    return estimator.set_params(**{key: values[key] for key in values if key not in direct})


def _value(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_value(item, folder) for item in value]
    if not (isinstance(value, dict) and "class" in value):
        return value
    for key in value.keys() - {"class", "params"}:
        raise InputError(unknown("key", key, ("class", "params")))
    if not isinstance(params := value.get("params", {}), dict):
        raise InputError(f"the 'params' of {value['class']} should be a mapping, not {params!r}")
    return instantiate(value["class"], params, folder)
