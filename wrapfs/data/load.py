"""From a name or a path to a Dataset."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from wrapfs.data import catalog
from wrapfs.data.arff import read_arff
from wrapfs.data.dataset import Dataset
from wrapfs.data.encoding import Nominal
from wrapfs.errors import InputError, unknown

_READERS: dict[str, Callable[[str, Sequence[Path], Nominal, Path | None], Dataset]] = {
    ".arff": read_arff,
}


def load_dataset(
    source: str | Path | Sequence[str | Path],
    *,
    nominal: Nominal = "onehot",
    xml: str | Path | None = None,
) -> Dataset:
    """Load a data set from the catalog or from files.

    Parameters
    ----------
    source : str, Path or a sequence of them
        A catalog name, a .arff or .arff.gz file, or parts to stack in order.
    nominal : "onehot" or "codes"
        A nominal feature of three or more values becomes a 0/1 column per value, or one column
        of positions in its declaration.
    xml : str or Path, optional
        The Mulan label file, if it is not the one named after the data.

    Examples
    --------
    >>> data = load_dataset("emotions")
    >>> data.X.shape, data.y.shape
    ((593, 72), (593, 6))
    """
    if nominal not in get_args(Nominal):
        raise InputError(unknown("nominal encoding", nominal, get_args(Nominal)))
    label_file = None if xml is None else Path(xml)
    if isinstance(source, str):
        if source in catalog.entries():
            return _load_entry(catalog.entries()[source], nominal, label_file)
        if re.fullmatch(r"[\w-]*", source) and not Path(source).is_file():
            raise InputError(unknown("data set", source, catalog.entries()))
    paths = [Path(part) for part in ([source] if isinstance(source, str | Path) else source)]
    if not paths:
        raise InputError("expected at least one data file, found an empty list")
    name = re.sub(r"(?<=.)[-_](train|test)$", "", _unzipped(paths[0]).stem, flags=re.IGNORECASE)
    return _read(name, paths, nominal, label_file)


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _read(name: str, paths: list[Path], nominal: Nominal, xml: Path | None) -> Dataset:
    suffixes = [_unzipped(path).suffix.lower() for path in paths]
    for path, suffix in zip(paths, suffixes, strict=True):
        if suffix not in _READERS:
            raise InputError(f"{path}: expected a {' or '.join(_READERS)} file, plain or gzipped")
    return _READERS[suffixes[0]](name, paths, nominal, xml)


def _load_entry(entry: catalog.Entry, nominal: Nominal, xml: Path | None) -> Dataset:
    files = catalog.locate(entry)
    parts = [path for path in files if path.suffix != ".xml"]
    xml = xml or next((path for path in files if path.suffix == ".xml"), None)
    data = _read(entry.name, parts, nominal, xml)
    features = (entry.onehot_features if nominal == "onehot" else None) or entry.features
    expected, found = (entry.rows, features, entry.labels), (*data.X.shape, data.y.shape[1])
    if found != expected:
        shape = "{} rows, {} features and {} labels".format
        raise InputError(
            f"{parts[0]}: expected {entry.name} to have {shape(*expected)}, found {shape(*found)}; "
            "to use another edition, give its path instead of the name"
        )
    return data
