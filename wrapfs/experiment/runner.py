"""Run plans on one pool of workers, and save each as soon as it is complete."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from wrapfs.errors import InputError
from wrapfs.experiment.ledger import Ledger
from wrapfs.experiment.plan import Plan
from wrapfs.experiment.pool import run_locally
from wrapfs.experiment.task import Failure, Outcome, Task
from wrapfs.results.run import Run, prepare_folder, save_run, save_timings


def run_plans(
    plans: list[Plan], out: Path, jobs: int, report: Callable[[Task, Outcome | Failure], None]
) -> dict[Path, Run]:
    """Return each plan's run, by the folder it was saved in. `report` hears of every task."""
    ledgers: dict[Path, Ledger] = {}
    for plan in plans:
        if other := ledgers.get(folder := out / plan.name):
            raise InputError(
                f"{other.plan.config.path} and {plan.config.path} would both be saved in {folder}"
            )
        ledgers[folder] = Ledger(plan)
    for folder in ledgers:
        prepare_folder(folder)
    folder_of = {task: folder for folder, ledger in ledgers.items() for task in ledger.plan.tasks}
    runs = {}
    with closing(run_locally(folder_of, jobs)) as results:
        for task, result in results:
            folder = folder_of[task]
            ledgers[folder].add(task, result)
            if ledgers[folder].complete:
                runs[folder] = ledgers[folder].run()
                save_run(runs[folder], folder)
                save_timings(ledgers[folder].timings(), folder)
            report(task, result)
    return {folder: runs[folder] for folder in ledgers}
