"""Find the sweeps of a run, and keep their points out of the ranks."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.results.manifest import Manifest
from wrapfs.results.metric_table import find_method
from wrapfs.results.pool import Pool


@dataclass(frozen=True, eq=False)
class Sweep:
    base: str  # the name that its points share
    points: pd.DataFrame  # a row per point, by its name, and a column per parameter that moves

    @property
    def parameters(self) -> list[str]:
        return list(self.points.columns)

    def renamed(self, rename: Callable[[str], str]) -> "Sweep":
        return Sweep(rename(self.base), self.points.rename(index=rename))


def sweeps_of(manifest: Manifest, protocol: str) -> list[Sweep]:
    alike: dict[tuple[str, ...], dict[str, dict[str, str]]] = {}
    for name, record in manifest.methods.items():
        if record.sweep and record.protocol == protocol:
            base = name.rpartition(f"[{next(iter(record.sweep))}=")[0]
            settings = {parameter: str(value) for parameter, value in record.sweep.items()}
            alike.setdefault((base, *settings), {})[name] = settings
    sweeps = []
    for (base, *_), named in alike.items():
        points = pd.DataFrame.from_dict(named, orient="index")
        moving = points.loc[:, points.nunique() > 1]
        sweeps.append(Sweep(base, points.iloc[:, :1] if moving.empty else moving))
    return sweeps


def sweep_points(pool: Pool, chosen: Iterable[str]) -> set[str]:
    """Return the points of all sweeps, but for any that the user has `chosen` by name."""
    points = [
        name
        for run in pool.runs.values()
        for name, record in run.manifest.methods.items()
        if record.sweep
    ]
    named = set()
    for name in chosen:
        with suppress(InputError):  # it may be no point
            named.add(find_method(name, points))
    return set(points) - named
