"""`wrapfs run`."""

import gc
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wrapfs.cli.output import show, tell
from wrapfs.errors import InputError

if TYPE_CHECKING:
    from wrapfs.experiment.runner import Runner
    from wrapfs.experiment.task import Executor
    from wrapfs.results.run import Run


@click.command()
@click.argument("configs", metavar="CONFIG...", nargs=-1, required=True)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="results",
    show_default=True,
    help="Each config's results go in a subfolder of this one.",
)
@click.option(
    "--jobs", type=click.IntRange(min=1), help="Worker processes.  [default: one per core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask cluster.")
@click.option("--fresh", is_flag=True, help="Compute every task again, whatever the cache has.")
@click.option("--dry-run", is_flag=True, help="List the work and what is cached, and stop.")
@click.option(
    "--skip-unavailable", is_flag=True, help="Go on without catalog sets that cannot be had."
)
def run(
    configs: tuple[str, ...],
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    fresh: bool,
    dry_run: bool,
    skip_unavailable: bool,
) -> None:
    """Cross-validate the methods of each CONFIG on its data sets.

    CONFIG is a YAML file, or the name of one that comes with wrapfs, such as emotions. Finished
    tasks are cached, so the same command goes on where it stopped.
    """
    from wrapfs.experiment.config import find_config, load_config

    loaded = [load_config(find_config(argument)) for argument in configs]

    gc.disable()  # the libraries' objects are never garbage, and searching them costs a second
    from wrapfs.cli.progress import progress
    from wrapfs.experiment.plan import make_plans
    from wrapfs.experiment.runner import Runner

    gc.freeze()
    gc.enable()
    with _executor(jobs, scheduler) as executor:
        plans = make_plans(loaded, skip_unavailable, download=not dry_run)
        notes = (f"{data.name}: {note}" for p in plans for data in p.splits for note in data.notes)
        for note in dict.fromkeys(notes):
            tell(f"Note: {note}")
        skipped = {name: why for plan in plans for name, why in plan.skipped.items()}
        for why in skipped.values():
            tell(f"Skipping: {why}")
        runner, runs = Runner(plans, out, fresh), {}
        if dry_run:
            _list_work(runner)
        else:
            with progress(sum(len(plan.tasks) for plan in plans)) as report:
                runs = runner.run(executor, report)
    for folder, result in runs.items():
        _summarise(result, folder)
    if skipped:
        tell(f"Skipped: {', '.join(skipped)}")
    for place in runner.dropped:
        tell(f"Note: the settings have changed, so saved scores for {place} were removed.")
    if failed := sum(len(result.info["failed"]) for result in runs.values()):
        tell(f"Failed tasks: {failed}. Their causes are above, and in run.json.")
        raise SystemExit(1)


def _executor(jobs: int | None, scheduler: str | None) -> AbstractContextManager["Executor"]:
    from wrapfs.experiment.pool import local_pool

    if scheduler is None:
        return local_pool(jobs)
    if jobs:
        raise InputError(
            "--jobs is for this machine; with --scheduler, the cluster's workers count"
        )
    if not find_spec("distributed"):
        raise InputError("--scheduler needs the dask extra: in a clone, pip install '.[dask]'")
    from wrapfs.experiment.cluster import run_on_cluster

    return nullcontext(partial(run_on_cluster, address=scheduler))


def _list_work(runner: "Runner") -> None:
    from wrapfs.report.document import Table
    from wrapfs.report.plain import as_text

    total, cached = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for folder, task, found in runner.survey():
        total[row := (folder.name, task.data.name, task.recipe.name)] += 1
        cached[row] += found
    header = ["Config", "Data set", "Method", "Tasks", "Cached"]
    table = Table.of_rows("", header, ([*row, count, cached[row]] for row, count in total.items()))
    closing = f"{total.total()} tasks: {cached.total()} cached, {(total - cached).total()} to run."
    show(as_text([table, closing]))


def _summarise(result: "Run", folder: Path) -> None:
    from wrapfs.report.plain import as_text
    from wrapfs.report.summary import fit_notes, summary_tables

    show(f"\n{as_text(summary_tables(result))}\n")
    for note in fit_notes(result):
        tell(f"Note: {note}")
    tell(f"Saved in {folder}")
