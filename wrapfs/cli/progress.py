"""Progress on stderr: a bar on a terminal, and a line per task anywhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from wrapfs.cli.output import tell
from wrapfs.experiment.runner import Report
from wrapfs.experiment.task import Failure, Outcome, Task


@contextmanager
def progress(total: int) -> Iterator[Report]:
    """Give a function to call with each finished task."""
    on_terminal = sys.stderr.isatty()
    bar = Progress(
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    )
    reused: list[bool] = []
    counter = bar.add_task("starting", total=total)

    def report(task: Task, result: Outcome | Failure, cached: bool) -> None:
        reused.append(cached)
        bar.update(counter, advance=1, description=str(task))
        line = f"[{bar.tasks[0].completed:.0f}/{total}] {task}"
        if isinstance(result, Failure):
            tell(f"{line} failed: {result.cause}")
        elif not on_terminal and not cached:
            tell(f"{line}: {result.seconds:.1f} s")

    with bar if on_terminal else nullcontext():
        yield report
    if any(reused):
        tell(f"{sum(reused)} of {total} tasks came from the cache.")
