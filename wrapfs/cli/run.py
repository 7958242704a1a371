"""`wrapfs run`."""

from pathlib import Path

import click

from wrapfs.cli.output import show, tell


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
def run(configs: tuple[str, ...], out: Path, jobs: int | None) -> None:
    """Cross-validate the methods of each CONFIG on its data sets.

    CONFIG is a YAML file, or the name of one that comes with wrapfs, such as emotions.
    """
    from wrapfs.experiment.config import find_config, load_config

    loaded = [load_config(find_config(argument)) for argument in configs]

    from joblib import cpu_count

    from wrapfs.cli.progress import progress
    from wrapfs.experiment.plan import make_plan
    from wrapfs.experiment.runner import run_plans
    from wrapfs.report.plain import as_text
    from wrapfs.report.summary import fit_notes, summary_tables

    plans = [make_plan(config) for config in loaded]
    for note in dict.fromkeys(f"{d.name}: {n}" for p in plans for d in p.splits for n in d.notes):
        tell(f"Note: {note}")
    with progress(sum(len(plan.tasks) for plan in plans)) as report:
        runs = run_plans(plans, out, jobs or cpu_count(), report)
    for folder, result in runs.items():
        for table in summary_tables(result):
            show(f"\n{as_text([table])}")
        tell("")
        for note in fit_notes(result):
            tell(f"Note: {note}")
        tell(f"Saved in {folder}")
    if failed := sum(len(result.info["failed"]) for result in runs.values()):
        tell(f"Failed tasks: {failed}. Their causes are above, and in run.json.")
        raise SystemExit(1)
