"""Missing and false training labels, drawn from a seed. Test labels are never touched."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.target import CLASSES
from wrapfs.errors import InputError
from wrapfs.experiment.resampling.base import Split, derive_seed
from wrapfs.notes import Note
from wrapfs.results.levels import DamageKind, level_name


class Damage(NamedTuple):
    """One level of one kind of damage."""

    kind: DamageKind
    level: float
    seed: int  # the config's

    def name_of(self, dataset: str) -> str:
        return level_name(dataset, self.kind, self.level)

    def check(self, data: Dataset, splits: list[Split]) -> None:
        """Refuse data with classes, and a level that leaves a training fold nothing to learn."""
        if data.target.kind == CLASSES:
            raise InputError(
                f"'damage' is for label sets, and {data.name} has one class per row; add "
                "'label_sets: true', or give it a config of its own"
            )
        n_labels = data.y.shape[1]
        per_row = data.y.sum(axis=1)
        for counts in (per_row[split.train] for split in splits):
            if self.kind == "missing" and self._n_missing(counts) == counts.sum():
                problem = f"remove every label from a training fold of {data.name}"
            elif self.kind != "missing" and (counts + self._n_added(counts) >= n_labels).all():
                problem = f"give every training row of {data.name} all of its {n_labels} labels"
            else:
                continue
            raise InputError(f"'{self.kind}: {self.level}' would {problem}; use a lower level")

    def notes(self, data: Dataset, splits: list[Split]) -> list[Note]:
        """Say so if the level is too low to change a label in any training fold."""
        if any((training_labels(data, s, self) != data.y[s.train]).any() for s in splits):
            return []
        text = f"'{self.kind}: {self.level}' is too low to change any training label"
        return [Note("harmless-damage", text)]

    def applied(self, y: Array, hierarchy: Hierarchy | None, *draw: object) -> Array:
        """Return a damaged copy of `y`. In one `draw`, a higher level adds to a lower one's harm.

        Under a hierarchy, a label goes only after its descendants, and comes after its ancestors.
        """
        generator = np.random.default_rng(derive_seed(self.seed, self.kind, *draw))
        changeable = y == (1 if self.kind == "missing" else 0)
        priority = np.where(changeable, generator.random(y.shape), -1.0)
        depth = np.zeros(y.shape[1], int)
        if hierarchy:
            dag = hierarchy._dag(y.shape[1])
            priority = np.where(changeable, dag.lift(priority), -1.0)
            for parent, child in zip(*dag, strict=True):
                depth[child] = max(depth[child], depth[parent] + 1)
        counts = y.sum(axis=1)
        damaged = y.copy()
        if self.kind == "missing":
            rows, columns = np.nonzero(y)
            lost = np.lexsort((-depth[columns], priority[rows, columns]))[: self._n_missing(counts)]
            damaged[rows[lost], columns[lost]] = 0
        else:
            order = np.lexsort((np.broadcast_to(depth, y.shape), -priority))
            rows, places = np.nonzero(np.arange(y.shape[1]) < self._n_added(counts)[:, np.newaxis])
            damaged[rows, order[rows, places]] = 1
        return damaged

    def _n_missing(self, counts: Array) -> int:
        return round(self.level * int(counts.sum()))

    def _n_added(self, counts: Array) -> Array:
        """Return how many false labels each row gets, if it lacks that many."""
        level = np.full(len(counts), float(self.level))
        return level if self.kind == "extra" else level - counts


def training_labels(data: Dataset, split: Split, damage: Damage | None) -> Array:
    """Return what a method may know of the training rows' labels or classes."""
    y = data.y[split.train]
    return damage.applied(y, data.hierarchy, split.repeat, split.fold) if damage else y


def renamed(data: Dataset, name: str) -> Dataset:
    """Return the data under another name. It shares its arrays and its digest."""
    other = copy(data)
    vars(other).update(name=name, _digest=data._digest)
    return other


def relabelled(data: Dataset, y: Array) -> Dataset:
    """Return the data with other values of the same labels. It shares its features."""
    other = copy(data)
    vars(other).update(y=y, target=replace(data.target, y=y))
    vars(other).pop("_digest", None)
    return other
