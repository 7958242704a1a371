"""A config's data sets, each loaded and split."""

from collections.abc import Iterable
from dataclasses import dataclass

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.errors import InputError
from wrapfs.experiment.config.load import Config
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.loader import Loader, Skipped
from wrapfs.experiment.resampling.base import Split
from wrapfs.experiment.resampling.registry import resampling_of
from wrapfs.experiment.select_on import check_select_on

MAX_TASKS = 100_000


@dataclass(frozen=True, eq=False)
class Input:
    """A data set as it takes part in a study."""

    entry: DatasetEntry
    data: Dataset
    splits: list[Split]
    groups: Array | None  # equal for rows that no split, and no grid search, may part
    select_on: Dataset | None = None

    @property
    def name(self) -> str:
        return self.data.name

    @property
    def kind(self) -> str:
        return self.data.target.kind


def load_inputs(config: Config, loader: Loader, n_methods: int = 1) -> list[Input | Skipped]:
    """Return one for each of the config's entries. Too many tasks are refused before any work."""
    entries = config.settings.datasets
    check_size(config, n_methods * sum(resampling_of(config, e).fewest_splits() for e in entries))
    inputs = []
    for position, entry in enumerate(entries):
        inputs.append(_load(config, loader, position, entry))
        with config.blame("datasets", position):
            require_distinct((each.name for each in inputs), "data sets")
    return inputs


def _load(config: Config, loader: Loader, position: int, entry: DatasetEntry) -> Input | Skipped:
    with config.blame("datasets", position):
        data = loader.load(config, entry)
    if isinstance(data, Skipped):
        return data

    select_on = None
    if other_entry := entry.entry_to_select_on():
        with config.blame("datasets", position, "select_on"):
            other = loader.load(config, other_entry)
            if isinstance(other, Skipped):
                return Skipped(data.name, other.cause, data.target.kind)
            check_select_on(data, other)
        select_on = other

    resampling = resampling_of(config, entry)
    with config.blame("datasets", position):
        return Input(entry, data, resampling.splits(data), resampling.groups(data), select_on)


def check_size(config: Config, n_tasks: int) -> None:
    if n_tasks > MAX_TASKS:
        where = config.document.where(())
        raise InputError(f"{where}: makes {n_tasks:,} tasks; the limit is {MAX_TASKS:,}")


def require_distinct(names: Iterable[str], kind: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"two {kind} are called {name!r}; give one another 'name'")
        seen.add(name)
