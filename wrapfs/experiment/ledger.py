"""Score a plan's tasks as they finish, and assemble the run that is saved."""

import math
from typing import Any, NamedTuple

import pandas as pd

from wrapfs.experiment.notes import warnings_as_notes
from wrapfs.experiment.plan import Plan
from wrapfs.experiment.records import data_record, stored_config
from wrapfs.experiment.task import Failure, Outcome, Task, failure
from wrapfs.notes import Note
from wrapfs.protocols.base import Score
from wrapfs.results.files import as_saved
from wrapfs.results.manifest import (
    FORMAT_VERSION,
    FailedTask,
    Fit,
    Manifest,
    MetricRecord,
)
from wrapfs.results.run import LABEL_COLUMNS, SCORE_COLUMNS, TIMING_COLUMNS, TRACE_COLUMNS, Run


class _Finished(NamedTuple):
    scores: list[Score]
    trace: list[float]
    fit: Fit
    seconds: dict[str, float]
    labels: pd.DataFrame | None


class Ledger:
    """Holds scores and records but no predictions, so a long run does not grow in memory."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._methods = {entrant.recipe.name: entrant.describe() for entrant in plan.entrants}
        for recipe, protocol in plan.entrants:
            if plan.tuning_of(recipe, protocol):
                self._methods[recipe.name].stock = False
        self._metrics = [(added, added.in_this_process()) for added in plan.metrics]
        self._finished: dict[Task, _Finished] = {}
        self._causes: dict[Task, str] = {}

    @property
    def complete(self) -> bool:
        return len(self._finished) + len(self._causes) == len(self.plan.tasks)

    def add(self, task: Task, result: Outcome | Failure) -> None:
        if isinstance(result, Failure):
            self._causes[task] = result.cause
            return
        with warnings_as_notes() as notes:
            scores = self._score(task, result, notes)
        defined = [score for score in scores if not math.isnan(score.value)]
        trace = list(result.arrays.get("trace", ())) if task.recipe.trace else []
        fit = _fit(task, result, scores, notes)
        per_label = self.plan.config.settings.per_label and task.protocol.predicts_labels
        labels = _label_scores(task, result) if per_label else None
        self._finished[task] = _Finished(defined, trace, fit, result.seconds, labels)

    def _score(self, task: Task, outcome: Outcome, notes: list[Note]) -> list[Score]:
        protocol = task.protocol
        y = task.data.y[task.split.test]
        scores = list(protocol.score(task.setup, y, outcome.arrays))
        for added, metric in self._metrics:
            is_scored = any(score.metric == metric.name for score in scores)
            if is_scored or not (metric.function and added.suits(protocol)):
                continue
            try:
                scores += protocol.score_by(task.setup, metric, y, outcome.arrays)
            except Exception as error:  # a user's function must not cost the other scores
                text = f"{metric.title} failed, and is left out: {failure(error).cause}"
                notes.append(Note("failed-metric", text, subject=metric.name))
        return scores

    def run(self) -> Run:
        """Assemble the results, in the config's order."""
        plan = self.plan
        methods = {name: m.model_copy(update={"fits": []}) for name, m in self._methods.items()}
        scores: list[tuple[Any, ...]] = []
        traces: list[tuple[Any, ...]] = []
        timings = []
        labels = []
        failed = []
        for task in plan.tasks:
            identity = _identify(task)
            if task in self._causes:
                failed.append(FailedTask(**identity, cause=self._causes[task]))
                continue
            finished = self._finished[task]
            methods[task.recipe.name].fits.append(finished.fit)
            scores += (
                (*identity.values(), s.n_features, s.convention, s.metric, as_saved(s.value))
                for s in finished.scores
            )
            traces += ((*identity.values(), *step) for step in enumerate(finished.trace))
            if finished.seconds:
                timings.append(identity | {k: round(s, 6) for k, s in finished.seconds.items()})
            if finished.labels is not None:
                labels.append(finished.labels.assign(**identity)[LABEL_COLUMNS])
        manifest = Manifest(
            format_version=FORMAT_VERSION,
            role=plan.config.settings.role,
            config=stored_config(plan),
            datasets={each.name: data_record(plan.config, each) for each in plan.inputs},
            methods=methods,
            failed=failed,
            scores=len(scores),
        )
        own = {
            metric.name: MetricRecord(title=metric.title, higher_is_better=metric.higher_is_better)
            for added, metric in self._metrics
            if added.recipe
        }
        if own:
            manifest.metrics = own
        return Run(
            pd.DataFrame(scores, columns=SCORE_COLUMNS).astype({"n_features": "Int64"}),
            manifest,
            pd.DataFrame(traces, columns=TRACE_COLUMNS),
            pd.concat(labels, ignore_index=True) if labels else pd.DataFrame(columns=LABEL_COLUMNS),
            pd.DataFrame(timings, columns=TIMING_COLUMNS),
        )


def _identify(task: Task) -> dict[str, Any]:
    return {
        "dataset": task.data.name,
        "method": task.recipe.name,
        "repeat": task.split.repeat,
        "fold": task.split.fold,
    }


def _label_scores(task: Task, outcome: Outcome) -> pd.DataFrame:
    Y = task.data.y[task.split.test]
    columns = task.protocol.score_labels(Y, outcome.arrays)
    table = pd.DataFrame({"label": task.data.label_names, **columns})
    return table.iloc[task.setup.scored]


def _fit(task: Task, outcome: Outcome, scores: list[Score], scoring_notes: list[Note]) -> Fit:
    """Return what run.json records about a task, with features named instead of numbered."""
    notes = [*outcome.record["notes"], *scoring_notes]
    undefined = dict.fromkeys(score.metric for score in scores if math.isnan(score.value))
    if undefined:
        text = f"undefined on the test rows, and left out: {', '.join(undefined)}"
        notes.append(Note("undefined-metric", text, subject=", ".join(undefined)))
    notes += task.recipe.search_notes()
    if task.recipe.trace and "trace" not in outcome.arrays:
        notes.append(Note("no-trace", "has no objective to trace"))

    record: dict[str, Any] = outcome.record | {"notes": notes}
    selected = record.pop("selected", None)
    by_node = record.pop("selected_by_node", None)
    if (selected or by_node) and not task.recipe.keeps_all:
        names = task.data._names_in_fit(task.split.train)
        if task.data.text:
            record["features"] = len(names)
        if selected:
            record["selected"] = [names[column] for column in selected]
        if by_node:
            record["selected_by_node"] = {
                node: [names[column] for column in columns] for node, columns in by_node.items()
            }
    return Fit(dataset=task.data.name, repeat=task.split.repeat, fold=task.split.fold, **record)
