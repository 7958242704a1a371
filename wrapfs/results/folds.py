"""Find the runs that were tested on the same folds, though some ran only the first of them."""

from collections.abc import Mapping
from pathlib import Path

from wrapfs.results.manifest import Manifest

_DRAW_KEYS = {"folds", "seed", "stratify"}


def fold_keys(manifests: Mapping[Path, Manifest]) -> dict[Path, dict[str, str]]:
    """Return a key for each run's data sets. Under one key, folds of one number are the same."""
    return {
        folder: {name: _key(manifest, name, manifests) for name in manifest.datasets}
        for folder, manifest in manifests.items()
    }


def _key(manifest: Manifest, name: str, manifests: Mapping[Path, Manifest]) -> str:
    """Return the hashes of the longest run that begins with this run's folds."""
    longer = [other for other in manifests.values() if _continues(other, manifest, name)]
    records = (each.datasets[name] for each in (manifest, *longer))
    longest = max(records, key=lambda data: len(data.folds))
    return longest.data_hash + longest.split_hash


def _continues(longer: Manifest, shorter: Manifest, name: str) -> bool:
    """Tell whether one run has all the folds of another on a data set, and then more."""
    many, few = longer.datasets.get(name), shorter.datasets[name]
    if not many or many.data_hash != few.data_hash or len(many.folds) <= len(few.folds):
        return False
    pairs = list(zip(many.folds, few.folds, strict=False))
    if all(one.test_hash and other.test_hash for one, other in pairs):
        return all(one.test_hash == other.test_hash for one, other in pairs)
    same_sizes = all((one.train, one.test) == (other.train, other.test) for one, other in pairs)
    return same_sizes and _recipe(longer, name) == _recipe(shorter, name)


def _recipe(manifest: Manifest, name: str) -> tuple[object, ...]:
    """Return what decides a run's folds, for a run that has no hash of each."""
    data = manifest.datasets[name]
    settings = manifest.config.model_dump(include=_DRAW_KEYS)
    return settings, data.groups_hash, data.own_split, manifest.entry(name).get("splits")
