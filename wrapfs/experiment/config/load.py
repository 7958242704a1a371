"""Find a config, follow its `extends`, and check the result against the schema."""

import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from wrapfs import shipped
from wrapfs.errors import InputError, unknown
from wrapfs.experiment.config.schema import Settings, UnknownKey
from wrapfs.experiment.config.yaml_file import Document, Key, read_yaml

INHERITED = "inherited"
"""In a list of methods, it stands for those of the config that is extended."""

Place = tuple[Document, Key]


@dataclass(frozen=True)
class Origins:
    """Where the parts of a config are written."""

    document: Document  # the file, or the keys, that it was loaded from
    sections: dict[str, Document]  # what set each top-level key
    methods: list[Place]  # of each entry, if they are a list

    def place(self, key: Key) -> Place:
        match key:
            case ("methods", int(position), *rest) if self.methods:
                document, entry = self.methods[position]
                return document, (*entry, *rest)
            case (str(section), *_):
                return self.sections.get(section, self.document), key
        return self.document, key

    def where(self, key: Key) -> str:
        document, own_key = self.place(key)
        return document.where(own_key)

    def content(self) -> dict[str, Any]:
        content = {key: document.content[key] for key, document in self.sections.items()}
        if self.methods:
            content["methods"] = [doc.content["methods"][key[1]] for doc, key in self.methods]
        return content


@dataclass(frozen=True)
class Config:
    name: str  # of its results folder
    settings: Settings
    origins: Origins

    @property
    def document(self) -> Document:
        return self.origins.document

    def folder(self, *key: str | int) -> Path:
        """Return the folder that the paths under `key` are relative to."""
        document, _ = self.origins.place(key)
        return document.folder

    @contextmanager
    def blame(self, *key: str | int) -> Iterator[None]:
        """Add the file and line of a key to any InputError raised inside."""
        try:
            yield
        except InputError as error:
            raise type(error)(f"{self.origins.where(key)}: {error}") from None


def find_config(argument: str) -> Path:
    """Find a config by its path, or by the name of one that comes with wrapfs."""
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


def load_config(path: Path | None, keys: Mapping[str, Any] | None = None) -> Config:
    """Load a config from a file, from keys given in Python, or from both, where the keys win."""
    given = Document(None, dict(keys or {}), {})
    document = read_yaml(path) if path else given
    documents = [given, *_chain(document)] if path else list(_chain(given))
    sections = {key: each for each in reversed(documents) for key in each.content}
    _keep_folds_or_holdout(sections, documents)
    origins = Origins(document, sections, list(_method_places(documents)))
    try:
        settings = Settings.model_validate(origins.content())
    except ValidationError as error:
        key, problem = _explain(error.errors()[0])
        raise InputError(f"{origins.where(key)}: {problem}") from None
    # Dots are stripped, or '...yaml' would climb out of the results folder.
    name = (path.stem.strip(".") or "run") if path else "study"
    return Config(name, settings, origins)


def _keep_folds_or_holdout(sections: dict[str, Document], documents: list[Document]) -> None:
    """Remove whichever of the two keys is inherited. One config may not set both."""
    if "folds" not in sections or "holdout" not in sections:
        return
    if sections["holdout"].content["holdout"] is None:
        return
    if sections["folds"] is sections["holdout"]:
        raise InputError(
            f"{sections['folds'].where(('folds',))}: expected either 'folds' or 'holdout', found "
            "both; 'repeats' says how many hold-out splits there are"
        )
    nearest = next(each for each in documents if each.content.keys() & {"folds", "holdout"})
    del sections["folds" if nearest is sections["holdout"] else "holdout"]


def _method_places(documents: list[Document]) -> Iterator[Place]:
    """Yield where each method is written, with the inherited ones in place of that word."""
    listing = [each for each in documents if "methods" in each.content]
    if not listing or not isinstance(listing[0].content["methods"], list | tuple):
        return
    document, *extended = listing
    for position, entry in enumerate(document.content["methods"]):
        key = "methods", position
        if not (isinstance(entry, str) and entry == INHERITED):
            yield document, key
        elif inherited := list(_method_places(extended)):
            yield from inherited
        else:
            raise InputError(
                f"{document.where(key)}: {INHERITED!r} needs 'extends' to name a config that has "
                "a list of methods"
            )


def _chain(document: Document) -> Iterator[Document]:
    """Yield the config, the file that it extends, and so on."""
    seen = [document.path.resolve()] if document.path else []
    while True:
        if not isinstance(document.content, dict):
            raise InputError(
                f"{document.path}: expected a config, with the keys 'datasets' and 'methods'"
            )
        yield document
        if document.content.get("extends") is None:
            return
        path = _extended(document)
        if path.resolve() in seen:
            circle = " -> ".join(file.name for file in (*seen, path))
            where = document.where(("extends",))
            raise InputError(f"{where}: the configs extend each other in a circle: {circle}")
        seen.append(path.resolve())
        document = read_yaml(path)


def _extended(document: Document) -> Path:
    written = document.content["extends"]
    where = document.where(("extends",))
    if not isinstance(written, str | Path):
        raise InputError(f"{where}: expected the path of one config, not {written!r}")
    places = [relative_to(folder, str(written)) for folder in (document.folder, shipped.CONFIGS)]
    for place in places:
        if place.is_file():
            return place
    raise InputError(f"{where}: no such file: {places[0]}")


def relative_to(folder: Path, written: str) -> Path:
    """Return the path that a config in `folder` means, whichever system it was written on."""
    written = written.replace("\\", "/")
    return Path.home() / written[2:] if written.startswith("~/") else folder / written


def _explain(detail: ErrorDetails) -> tuple[Key, str]:
    key = detail["loc"]
    cause = detail.get("ctx", {}).get("error")
    if isinstance(cause, UnknownKey):
        return (*key, cause.key), str(cause)
    if cause:
        return key, str(cause)
    if detail["type"] == "missing":
        return key, f"the key {key[-1]!r} is missing"
    if detail["type"] == "too_short":
        return key, "expected at least one value"
    wanted = detail["msg"].replace("Input should be", "expected").replace("dictionary", "mapping")
    return key, f"{wanted}, not {reprlib.repr(detail['input'])}"
