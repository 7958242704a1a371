"""Score a plan's tasks as they finish, and assemble the run that is saved."""

import math
from typing import Any

import pandas as pd

from wrapfs.data.dataset import Dataset
from wrapfs.experiment import folds
from wrapfs.experiment.plan import Plan, task_of
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.task import Failure, Outcome, Task
from wrapfs.metrics import METRICS, hierarchical, multilabel
from wrapfs.results.run import FORMAT_VERSION, SCORE_COLUMNS, TRACE_COLUMNS, Run


class Ledger:
    """Holds scores and records but no predictions, so a long run does not grow in memory."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._search_notes = {recipe.name: recipe.search_note() for recipe in plan.recipes}
        self._pending = set(plan.tasks)
        self._scores: dict[Task, list[tuple[Any, ...]]] = {}
        self._traces: dict[Task, list[tuple[Any, ...]]] = {}
        self._records: dict[Task, dict[str, Any]] = {}
        self._seconds: dict[Task, float] = {}
        self._causes: dict[Task, str] = {}

    @property
    def complete(self) -> bool:
        return not self._pending

    def add(self, task: Task, result: Outcome | Failure) -> None:
        self._pending.remove(task)
        if isinstance(result, Failure):
            self._causes[task] = result.cause
            return
        scores = _score(task, result)
        self._scores[task] = [row for row in scores if not math.isnan(row[-1])]
        notes = list(result.record["notes"])
        if undefined := dict.fromkeys(row[-2] for row in scores if math.isnan(row[-1])):
            notes.append(f"undefined on the test rows, and left out: {', '.join(undefined)}")
        notes += [note] if (note := self._search_notes[task.recipe.name]) else []
        if task.recipe.trace and "trace" not in result.arrays:
            notes.append("has no objective to trace")
        self._records[task] = result.record | {"notes": notes}
        if "selected" in result.arrays and not task.recipe.reference:
            names = task.data.feature_names
            self._records[task]["selected"] = [names[j] for j in result.arrays["selected"]]
        self._seconds[task] = result.seconds
        if task.recipe.trace:
            self._traces[task] = list(enumerate(result.arrays.get("trace", ())))

    def run(self) -> Run:
        """The results, in the config's order."""
        plan = self.plan
        info = {
            "format_version": FORMAT_VERSION,
            "role": plan.config.settings.role,
            "config": plan.resolved_config(),
            "datasets": {data.name: self._describe_data(data) for data in plan.splits},
            "methods": {recipe.name: self._describe_method(recipe) for recipe in plan.recipes},
            "failed": [
                _identify(task) | {"cause": self._causes[task]}
                for task in plan.tasks
                if task in self._causes
            ],
        }
        scores = self._table(self._scores, SCORE_COLUMNS).astype({"n_features": "Int64"})
        return Run(scores, info, self._table(self._traces, TRACE_COLUMNS))

    def timings(self) -> list[dict[str, Any]]:
        return [_identify(task) | {"seconds": round(s, 3)} for task, s in self._seconds.items()]

    def _table(self, rows: dict[Task, list[tuple[Any, ...]]], columns: list[str]) -> pd.DataFrame:
        return pd.DataFrame(
            [
                (*_identify(task).values(), *row)
                for task in self.plan.tasks
                for row in rows.get(task, ())
            ],
            columns=columns,
        )

    def _describe_data(self, data: Dataset) -> dict[str, Any]:
        splits = self.plan.splits[data]
        return {
            "task": task_of(data),
            "catalog": data.name in self.plan.catalog_names(),
            "rows": data.X.shape[0],
            "features": data.X.shape[1],
            "labels": len(data.label_names),
            "data_hash": data._digest,
            "split_hash": folds.digest(splits),
            "folds": [
                {"repeat": s.repeat, "fold": s.fold, "train": len(s.train), "test": len(s.test)}
                for s in splits
            ],
            "notes": list(data.notes),
        }

    def _describe_method(self, recipe: Recipe) -> dict[str, Any]:
        fits = [
            {"dataset": task.data.name, "repeat": task.split.repeat, "fold": task.split.fold}
            | self._records[task]
            for task in self.plan.tasks
            if task.recipe is recipe and task in self._records
        ]
        return recipe.describe() | {"fits": fits}


def _identify(task: Task) -> dict[str, Any]:
    return {
        "dataset": task.data.name,
        "method": task.recipe.name,
        "repeat": task.split.repeat,
        "fold": task.split.fold,
    }


def _score(task: Task, outcome: Outcome) -> list[tuple[Any, ...]]:
    """Rows of (n_features, convention, metric, value)."""
    truth = task.data.y[task.split.test]
    if tree := task.data.hierarchy:
        return [
            (budget, "standard", metric, value)
            for budget, predicted in zip(task.budgets, outcome.arrays["predicted"], strict=True)
            for metric, value in hierarchical.evaluate(
                tree, tree._positions(truth), predicted
            ).items()
        ]
    values = multilabel.evaluate(truth, outcome.arrays["scores"], outcome.arrays["predicted"])
    return [
        (None, convention, metric, by_metric[metric])
        for convention, by_metric in values.items()
        for metric in METRICS
        if metric in by_metric
    ]
