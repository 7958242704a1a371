"""`wrapfs.run`."""

import os
import warnings
from collections.abc import Mapping
from numbers import Integral
from pathlib import Path
from typing import Any, Literal

from wrapfs.api.results import Results
from wrapfs.errors import InputError
from wrapfs.experiment.config.load import find_config, load_config
from wrapfs.experiment.run import Options, run_study
from wrapfs.files_read import separate_record
from wrapfs.results.pool import pool_of
from wrapfs.stats.pooled import Choices


@separate_record(keep=True)
def run(
    config: str | os.PathLike[str] | Mapping[str, Any] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    fresh: bool = False,
    force: bool = False,
    skip_unavailable: bool = False,
    verbose: bool = False,
    convention: Literal["standard", "paper"] | None = None,
    **keys: Any,
) -> Results:
    """Cross-validate methods on data sets, as the command `wrapfs run` does.

    Parameters
    ----------
    config : str, path or mapping, optional
        A YAML file, the name of a config that comes with wrapfs, or a config's keys.
    out : str or path, optional
        Save the results in a subfolder of this one, named after the config's file or else
        "study", and cache each task there. By default nothing is saved or cached.
    jobs : int, optional
        The number of worker processes, which changes no score. By default one; -1 is one per core.
    scheduler : str, optional
        The address of a Dask scheduler, whose workers run the tasks instead.
    timeout : float, optional
        The seconds after which a task is stopped, and counts as failed.
    fresh : bool, default=False
        Compute every task again, whatever the cache has.
    force : bool, default=False
        Replace files in `out` that wrapfs did not write, or that were edited since. Never an input.
    skip_unavailable : bool, default=False
        Go on without the catalog sets that cannot be had.
    verbose : bool, default=False
        Report each task on stderr. Notes on the data and failures are reported in any case.
    convention : {"standard", "paper"}, optional
        The one that the results show; by default "standard". Both are computed and saved.
    **keys
        A config's keys, such as `datasets`, `methods` and `folds`. They replace those of `config`.
        A data set may be a `Dataset`, and a method a scikit-learn estimator, either bare or as
        ``{"estimator": MyClassifier(), "name": "ours"}``.

    Returns
    -------
    Results
        The scores, with their tables, tests and report.

    Raises
    ------
    InputError
        For any input that cannot be used, before the first fit.

    Warns
    -----
    RuntimeWarning
        If a task failed. The others still ran, and `Results.notes` has the causes. Also if
        results could not be written to `out`; they are still returned.

    Examples
    --------
    >>> import wrapfs
    >>> results = wrapfs.run(datasets=["emotions"], methods=["mlknn", wrapfs.WRAP()], folds=2)
    >>> list(results.table("one_error").columns)
    ['mlknn', 'WRAP']
    """
    Choices(convention=convention)  # checks it now, and not after the work
    if isinstance(config, Mapping):
        loaded = load_config(None, {**config, **keys})
    else:
        path = None if config is None else find_config(str(_path(config, "config")))
        loaded = load_config(path, keys)
    options = Options(
        out=None if out is None else _path(out, "out"),
        jobs=_jobs(jobs, scheduler),
        scheduler=scheduler,
        timeout=timeout,
        fresh=fresh,
        force=force,
        skip_unavailable=skip_unavailable,
        verbose=verbose,
        must_save=False,
    )
    runs = run_study([loaded], options)
    failed = [task for each in runs.values() for task in each.manifest.failed]
    if failed:
        first = f"{failed[0].method} on {failed[0].dataset}: {failed[0].cause}"
        warnings.warn(f"failed tasks: {len(failed)}; {first}", RuntimeWarning, stacklevel=2)
    return Results._of(pool_of(runs), convention)


def _path(value: Any, name: str) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"expected {name!r} to be a path, not a {type(value).__name__}")
    return Path(value).expanduser()


def _jobs(jobs: Any, scheduler: str | None) -> int | None:
    if jobs is None:
        return None if scheduler else 1
    if not isinstance(jobs, Integral) or not (int(jobs) >= 1 or jobs == -1):
        raise InputError(f"expected 'jobs' to be 1 or more, or -1 for one per core, not {jobs!r}")
    return None if jobs == -1 else int(jobs)
