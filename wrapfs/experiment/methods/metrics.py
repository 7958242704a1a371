"""The metrics that a config adds to the usual ones, and the one that it tunes by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.errors import InputError, unknown
from wrapfs.experiment.config.schema import MetricEntry
from wrapfs.experiment.methods.imports import (
    import_object,
    module_of,
    search_first,
    temporary_imports,
)
from wrapfs.experiment.methods.pickling import copier
from wrapfs.experiment.methods.recipe import Recipe
from wrapfs.experiment.methods.sources import Source
from wrapfs.isolation import seeded_generators, users_settings
from wrapfs.metrics import (
    TIME_METRICS,
    UNSAVED_METRICS,
    VIOLATIONS,
    Metric,
    metric_name,
    precisions_in,
)
from wrapfs.protocols.base import Protocol
from wrapfs.protocols.descriptions import known_metrics


@dataclass(frozen=True)
class UsersFunction(Source):
    """A user's metric, named as module.function or given from Python as `function`."""

    folder: Path = Path()

    def build(self, params: dict[str, Any]) -> Any:
        return params.get("function") or import_object(self.name, self.folder, "function")

    def modules(self) -> set[str]:
        return {module_of(self.name)} if self.name else set()


@dataclass(frozen=True)
class AddedMetric:
    metric: Metric
    recipe: Recipe | None = None  # of a user's function, so that it is keyed and sent as a class is

    def suits(self, protocol: Protocol) -> bool:
        if self.recipe:
            return protocol.predicts_labels
        return protocol.description.metric(self.metric.name) is not None

    def in_a_worker(self) -> Metric:
        if not self.recipe:
            return self.metric
        function = self.recipe.source.build(self.recipe.params)
        return replace(self.metric, function=partial(_call, function))

    def in_this_process(self) -> Metric:
        """Return the metric for this process. Each call gets the function as it was at first."""
        if not self.recipe:
            return self.metric
        try:
            params = copier(self.recipe.params)
        except Exception as error:
            raise InputError(f"cannot copy {self.metric.title} for each fold: {error}") from None
        with temporary_imports():
            self.in_a_worker()  # a wrong name is reported here, and not by a call
        return replace(self.metric, function=partial(_call_afresh, self.recipe.source, params))


def resolve_metric(entry: MetricEntry, folder: Path, protocols: Sequence[Protocol]) -> AddedMetric:
    if entry.function is None:
        return known_metric(str(entry.name), [], protocols)
    if isinstance(entry.function, str):
        recipe = Recipe("metric", UsersFunction(entry.function, folder.resolve()))
        own_name = entry.function.replace(":", ".").rpartition(".")[2]
    else:
        recipe = Recipe("metric", UsersFunction("", folder.resolve()), {"function": entry.function})
        own_name = getattr(entry.function, "__name__", "metric")
    title = entry.name or own_name
    name = metric_name(title)
    if name in known_metrics() or name in TIME_METRICS or name == "all":
        raise InputError(f"wrapfs has its own {name!r}; give yours another 'name'")
    metric = Metric(name, title, bool(entry.higher_is_better), is_fraction=False)
    added = AddedMetric(metric, recipe)
    if not any(map(added.suits, protocols)):
        raise InputError("a metric function scores label sets, and no method here predicts any")
    return added


def known_metric(
    name: str, added: Sequence[AddedMetric], protocols: Sequence[Protocol]
) -> AddedMetric:
    """Find a metric by name, among the config's own and those of its protocols."""
    descriptions = [protocol.description.knowing([name]) for protocol in protocols]
    known = {m.name: AddedMetric(m) for each in descriptions for m in each.all_metrics}
    known |= {each.metric.name: each for each in added}
    if metric_name(name) not in known:
        name = next((metric.name for metric in precisions_in([name])), name)
    if metric_name(name) in UNSAVED_METRICS.keys() - known.keys():
        raise InputError(
            f"{name} is worked out from a finished run, so remove it here; to see it, give "
            f"'--metric {metric_name(name)}' to stats, table or report"
        )
    if metric_name(name) not in known:
        hint = "; a function of your own goes under 'function'" if "." in name else ""
        if metric_name(name).startswith(("precision", "p@")):
            hint = "; for label sets, precision at k is written with its k, as in precision_at_3"
        raise InputError(unknown("metric for these methods", name, known) + hint)
    return known[metric_name(name)]


def tuning_metric(
    name: str, added: Sequence[AddedMetric], protocols: Sequence[Protocol]
) -> AddedMetric:
    """Find the metric that `tune_by` names."""
    found = known_metric(name, added, protocols)
    if found.metric == VIOLATIONS:
        raise InputError(
            "violations ignores the true labels, so it cannot choose from a grid; name another "
            "metric, such as pooled_average_precision"
        )
    return found


def try_function(metric: Metric, Y: Array) -> None:
    """Call a user's metric on random scores, so that a mistake in it shows before the fits."""
    assert metric.function
    scores = np.random.default_rng(0).random(Y.shape)
    try:
        metric.function(Y, scores, scores > 0.5)
    except Exception as error:
        raise InputError(
            f"{metric.title}(Y, scores, predictions) should give a number, but on random scores: "
            f"{type(error).__name__}: {error}"
        ) from None


def _call(function: Callable[..., Any], Y: Array, scores: Array, predicted: Array) -> float:
    with users_settings():
        value = function(Y.astype(int), scores.astype(float), predicted.astype(int))
    if np.ndim(value) != 0 or value is None or isinstance(value, str) or np.isinf(value):
        raise TypeError(f"it returned {value!r:.60}")
    return float(value)


def _call_afresh(source: Any, params: Callable[[], dict[str, Any]], *arrays: Array) -> float:
    with temporary_imports(), seeded_generators():
        search_first(source.folder)
        return _call(source.build(params()), *arrays)
