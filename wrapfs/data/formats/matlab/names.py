"""Which variables of a file hold the features, and which what is to be predicted."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from wrapfs.data.notes import listed
from wrapfs.errors import InputError, unknown
from wrapfs.notes import Note

_FEATURES = ("x", "data", "fea", "features")
_TARGETS = ("y", "target", "targets", "gnd", "label", "labels")
_WHOLE = ""
_PARTS = {
    "train": ("train", "training", "tr"),
    "validation": ("validation", "valid", "val", "dev"),
    "test": ("test", "testing", "te"),
}
_ADVICE = (
    "name the features with the option 'features', and the labels with 'labels' or the classes "
    "with 'target'"
)


class Names(NamedTuple):
    """The two variables of the whole set, or of one of its parts."""

    features: str
    target: str


# These come before any others in their file, and have a customary orientation.
FEA_AND_GND = Names("fea", "gnd")
DATA_AND_TARGET = (
    Names("data", "target"),
    Names("train_data", "train_target"),
    Names("test_data", "test_target"),
)


def wanted_pattern(features: str | None, target: str | None) -> str:
    """Return a regular expression for the names of the variables that may be needed."""
    stems = [*_stems(features, _FEATURES), *_stems(target, _TARGETS)]
    patterns = [_pattern(stems, part) for part in (_WHOLE, *_PARTS)]
    return "|".join(["data_array", "tree", *patterns])


def choose(
    path: Path, found: Collection[str], features: str | None, target: str | None
) -> tuple[list[Names], list[Note]]:
    """Return the variables to read, in order, and any notes. The user may name either kind."""
    candidates = found if features or target else _customary(found) or found
    feature_names = _by_part(path, candidates, features, _FEATURES)
    target_names = _by_part(path, candidates, target, _TARGETS)
    if not feature_names or not target_names:
        raise InputError(
            f"{path}: expected variables such as 'X' and 'Y', 'data' and 'target', or 'X_train' "
            f"and 'Y_train', found {listed(list(found)) or 'none'}; {_ADVICE}"
        )
    parts = [part for part in _PARTS if part in feature_names or part in target_names]
    # A file that has the whole set beside its parts is read once, as the parts.
    has_whole = _WHOLE in feature_names and _WHOLE in target_names
    if not parts or (has_whole and not {"train", "test"} <= set(parts)):
        parts = [_WHOLE]
    for part in parts:
        if part not in feature_names or part not in target_names:
            alone = feature_names.get(part) or target_names[part]
            absent = "labels or classes" if part in feature_names else "features"
            raise InputError(f"{path}: the variable with the {absent} of {alone!r} is absent")
    chosen = [Names(feature_names[part], target_names[part]) for part in parts]
    return chosen, _parts_left_out(found, chosen)


def _stems(given: str | None, usual: Sequence[str]) -> Sequence[str]:
    return [given] if given else usual


def _pattern(stems: Sequence[str], part: str) -> str:
    """Return a pattern for names such as X_train, train_x or Xtr, given "x" and "train"."""
    stem = "|".join(map(re.escape, stems))
    if part == _WHOLE:
        return f"(?i:{stem})"
    word = "|".join(_PARTS[part])
    return f"(?i:({stem})_?({word})|({word})_?({stem}))"


def _customary(found: Collection[str]) -> list[str]:
    if FEA_AND_GND.features in found and FEA_AND_GND.target in found:
        return [FEA_AND_GND.features, FEA_AND_GND.target]
    if not any(names.features in found and names.target in found for names in DATA_AND_TARGET):
        return []
    customary = [name for names in DATA_AND_TARGET for name in (names.features, names.target)]
    return [name for name in customary if name in found]


def _by_part(
    path: Path, found: Collection[str], given: str | None, usual: Sequence[str]
) -> dict[str, str]:
    if given and given in found:
        return {_WHOLE: given}
    names = {}
    for part in (_WHOLE, *_PARTS):
        pattern = _pattern(_stems(given, usual), part)
        fitting = [name for name in found if re.fullmatch(pattern, name)]
        if len(fitting) > 1:
            raise InputError(f"{path}: expected only one of {listed(fitting)}; {_ADVICE}")
        if fitting:
            names[part] = fitting[0]
    if given and not names:
        raise InputError(f"{path}: {unknown('variable', given, found, 'the file has')}")
    return names


def _parts_left_out(found: Collection[str], chosen: Sequence[Names]) -> list[Note]:
    read = {names.features for names in chosen}
    pattern = "|".join(_pattern(_FEATURES, part) for part in _PARTS)
    unread = [name for name in found if re.fullmatch(pattern, name) and name not in read]
    return (
        [Note("unread-variables", f"variables that are not read: {listed(unread)}")]
        if unread
        else []
    )
