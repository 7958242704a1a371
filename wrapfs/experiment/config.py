"""Find a config, follow its `extends`, and check the result against the schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wrapfs import shipped
from wrapfs.errors import InputError, unknown
from wrapfs.experiment.schema import Settings, UnknownKey
from wrapfs.experiment.yaml_file import Document, Key, read_yaml


@dataclass(frozen=True)
class Config:
    path: Path
    settings: Settings
    origins: dict[str, Document]  # the file that set each top-level key

    def folder(self, key: str) -> Path:
        """What the paths under `key` are relative to."""
        return self.origins[key].path.parent

    @contextmanager
    def blame(self, section: str, *rest: str | int) -> Iterator[None]:
        """Add the file and line of a key to any InputError raised inside."""
        try:
            yield
        except InputError as error:
            origin = self.origins.get(section)
            where = origin.where((section, *rest)) if origin else self.path
            raise type(error)(f"{where}: {error}") from None


def find_config(argument: str) -> Path:
    """A path, or the name of a config that comes with wrapfs."""
    path = Path(argument)
    if path.is_file():
        return path
    names = {config.stem: config for config in sorted(shipped.CONFIGS.glob("*.yaml"))}
    if argument in names:
        return names[argument]
    if path.is_dir():
        raise InputError(f"{path}: expected a config file, found a folder")
    if not path.suffix and len(path.parts) == 1:
        raise InputError(unknown("config", argument, names))
    hint = f"; for the one that comes with wrapfs, give {path.stem!r}" if path.stem in names else ""
    raise InputError(f"{path}: no such file{hint}")


def load_config(path: Path) -> Config:
    origins: dict[str, Document] = {}
    for document in _chain(path):
        origins = dict.fromkeys(document.content, document) | origins
    try:
        settings = Settings.model_validate({key: doc.content[key] for key, doc in origins.items()})
    except ValidationError as error:
        key, problem = _explain(error.errors()[0])
        origin = origins.get(str(key[0])) if key else None
        raise InputError(f"{origin.where(key) if origin else path}: {problem}") from None
    return Config(path, settings, origins)


def _chain(path: Path) -> Iterator[Document]:
    """The file, the file that it extends, and so on."""
    seen: list[Path] = []
    while True:
        seen.append(path.resolve())
        document = read_yaml(path)
        if not isinstance(document.content, dict):
            raise InputError(f"{path}: expected a config, with the keys 'datasets' and 'methods'")
        yield document
        if (parent := document.content.get("extends")) is None:
            return
        where = document.where(("extends",))
        if not isinstance(parent, str):
            raise InputError(f"{where}: expected the path of one config, not {parent!r}")
        places = (relative_to(path.parent, parent), relative_to(shipped.CONFIGS, parent))
        path = next((place for place in places if place.is_file()), places[0])
        if not path.is_file():
            raise InputError(f"{where}: no such file: {path}")
        if path.resolve() in seen:
            circle = " -> ".join(file.name for file in (*seen, path))
            raise InputError(f"{where}: the configs extend each other in a circle: {circle}")


def relative_to(folder: Path, written: str) -> Path:
    """The path that a config in `folder` means, whichever system it was written on."""
    written = written.replace("\\", "/")
    return Path.home() / written[2:] if written.startswith("~/") else folder / written


def _explain(detail: ErrorDetails) -> tuple[Key, str]:
    key, cause = detail["loc"], detail.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKey):
        return (*key, cause.key), str(cause)
    if cause:
        return key, str(cause)
    if detail["type"] == "missing":
        return key, f"the key {key[-1]!r} is missing"
    if detail["type"] == "too_short":
        return key, "expected at least one value"
    wanted = detail["msg"].replace("Input should be", "expected").replace("dictionary", "mapping")
    return key, f"{wanted}, not {detail['input']!r}"
