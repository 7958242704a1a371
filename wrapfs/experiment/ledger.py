"""Score a plan's tasks as they finish, and assemble the run that is saved."""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from wrapfs.data.dataset import Dataset
from wrapfs.experiment import folds
from wrapfs.experiment.config.load import relative_to
from wrapfs.experiment.config.schema import FILE_OPTIONS, DatasetEntry
from wrapfs.experiment.notes import warnings_as_notes
from wrapfs.experiment.plan import Plan
from wrapfs.experiment.task import Failure, Outcome, Task, failure
from wrapfs.notes import Note
from wrapfs.protocols.base import Score
from wrapfs.results.files import as_saved
from wrapfs.results.manifest import (
    FORMAT_VERSION,
    DataRecord,
    FailedTask,
    Fit,
    FoldSize,
    Manifest,
    MetricRecord,
    SelectOnRecord,
    StoredConfig,
    json_values,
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

    def _score(self, task: Task, outcome: Outcome, notes: list[Any]) -> list[Score]:
        protocol = task.protocol
        y = task.data.y[task.split.test]
        scores = list(protocol.score(task.setup, y, outcome.arrays))
        for added, metric in self._metrics:
            if not (metric.function and added.suits(protocol)):
                continue
            try:
                scores += protocol.score_by(task.setup, metric, y, outcome.arrays)
            except Exception as error:  # a user's function must not cost the other scores
                notes.append(f"{metric.title} failed, and is left out: {failure(error).cause}")
        return scores

    def run(self) -> Run:
        """The results, in the config's order."""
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
            datasets={
                data.name: _describe_data(plan, entry, data)
                for entry, data in plan.entries()
                if isinstance(data, Dataset)
            },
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
    return pd.DataFrame({"label": task.data.label_names, **columns})


def _fit(task: Task, outcome: Outcome, scores: list[Score], scoring_notes: list[Note]) -> Fit:
    notes = [*outcome.record["notes"], *scoring_notes]
    undefined = dict.fromkeys(score.metric for score in scores if math.isnan(score.value))
    if undefined:
        notes.append(f"undefined on the test rows, and left out: {', '.join(undefined)}")
    if search_note := task.recipe.search_note():
        notes.append(search_note)
    if task.recipe.trace and "trace" not in outcome.arrays:
        notes.append("has no objective to trace")
    record: dict[str, Any] = outcome.record | {"notes": _coded(notes)}
    selected = record.pop("selected", None)
    if selected and not task.recipe.reference:
        record["selected"] = [task.data.feature_names[column] for column in selected]
    by_node = record.pop("selected_by_node", None)
    if by_node and not task.recipe.reference:
        record["selected_by_node"] = {
            node: [task.data.feature_names[column] for column in columns]
            for node, columns in by_node.items()
        }
    return Fit(dataset=task.data.name, repeat=task.split.repeat, fold=task.split.fold, **record)


def _coded(notes: Any) -> list[Any]:
    return [Note("other", note) if type(note) is str else note for note in notes]


def _is_the_catalogs(entry: DatasetEntry) -> bool:
    changes = entry.reading().keys() - {"nominal", "xml"}
    return entry.in_catalog and not changes and not (entry.own_split or entry.splits)


def _describe_data(plan: Plan, entry: DatasetEntry, data: Dataset) -> DataRecord:
    splits = plan.splits[data]
    record = DataRecord(
        task=data.target.kind,
        catalog=_is_the_catalogs(entry),
        rows=data.X.shape[0],
        features=data.X.shape[1],
        labels=len(data.label_names),
        **data.target.figures(),
        sample_of=data.sample_of,
        own_split=bool(entry.own_split),
        partial=bool(plan.config.settings.first_folds),
        data_hash=data._digest,
        split_hash=folds.digest(splits),
        folds=[
            FoldSize(repeat=s.repeat, fold=s.fold, train=len(s.train), test=len(s.test))
            for s in splits
        ],
        notes=_coded(data.notes),
    )
    if entry.select_on:
        other = plan.select_on[data]
        record.select_on = SelectOnRecord(
            name=other.name,
            catalog=_is_the_catalogs(entry.select_on),
            rows=len(other.y),
            data_hash=other._digest,
        )
    return record


def stored_config(plan: Plan) -> StoredConfig:
    """The config with its defaults, no `extends`, and paths relative to its own file."""
    config = plan.config
    settings = config.settings
    content = settings.model_dump(exclude={"extends"}, exclude_none=True, by_alias=True)

    def portable(written: str) -> str:
        path = relative_to(config.folder("datasets"), written)
        return Path(os.path.relpath(path, config.document.folder)).as_posix()

    def describe(stored: dict[str, Any], entry: DatasetEntry, data: Any) -> None:
        if entry.data:
            stored |= {"name": data.name, "data": repr(data)}
        if entry.path:
            stored["path"] = [portable(part) for part in entry.path]
        stored |= {key: portable(stored[key]) for key in stored if key in FILE_OPTIONS}
        if entry.select_on:
            other = plan.select_on.get(data, entry.select_on.data)
            describe(stored["select_on"], entry.select_on, other)

    for stored, (entry, data) in zip(content["datasets"], plan.entries(), strict=True):
        describe(stored, entry, data)
    estimators: list[tuple[dict[str, Any], Any]] = [
        *zip(content["methods"], settings.methods, strict=True)
    ]
    if settings.classifier:
        estimators.append((content["classifier"], settings.classifier))
    for stored, method in estimators:
        if method.estimator is not None:
            stored["estimator"] = method.estimator
    return StoredConfig(**json_values(content))
