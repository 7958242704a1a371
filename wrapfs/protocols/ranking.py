"""Fit any selector, ours or a user's, and read its ranking."""

import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import DataConversionWarning

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.isolation import call, is_ours
from wrapfs.notes import Note
from wrapfs.numerics.linalg import dense, indexed_by_int32
from wrapfs.params import tags_of
from wrapfs.protocols.base import GridPoint, Model, Setup
from wrapfs.protocols.preprocessing import Preprocessing, known_ranges
from wrapfs.selectors.base import Selector

_SCORES = ("scores_", "feature_importances_")
_ATTRIBUTES = ("order_", "ranking_", *_SCORES)


class Ranking(NamedTuple):
    selector: Any
    order: Array  # columns, from the best down
    record: dict[str, Any]


def may_rank(estimator: Any) -> bool:
    """Only its fit shows whether a user's estimator ranks features, as a forest does."""
    kind = type(estimator)
    is_known = kind.__module__.partition(".")[0] in ("wrapfs", "sklearn")
    ranks = hasattr(kind, "get_support") or hasattr(kind, "feature_importances_")
    return ranks or not is_known


def fit_at_budgets(
    setup: Setup, point: GridPoint, X: Matrix, y: Array, fit_classifier: Callable[[Matrix], Any]
) -> Model:
    """Rank once. The model's parts are each budget's columns, and the classifier fitted to them."""
    ranking = rank_features(setup, point, *rows_to_rank(setup, X, y))
    parts = []
    for budget in setup.budgets:
        columns = np.sort(ranking.order[:budget])
        parts.append((columns, fit_classifier(X[:, columns])))
    selected = ranking.order[: max(setup.budgets)].tolist()
    return Model(ranking.selector, parts, ranking.record | {"selected": selected})


def rows_to_rank(setup: Setup, X: Matrix, y: Array) -> tuple[Matrix, Array]:
    """The training rows, or else those of `select_on`, which are preprocessed on their own."""
    other = setup.select_on
    if other is None:
        return X, y
    return Preprocessing(other.X, setup.scaling).apply(other.X), other.y


def fit_selector(setup: Setup, point: GridPoint, X: Matrix, y: Array) -> tuple[Any, dict[str, Any]]:
    """The fitted selector, and what a run records about it."""
    selector = give_hierarchy(setup.build(point), setup.hierarchy)
    if isinstance(selector, Selector):
        selector.set_params(n_features_to_select=max(setup.budgets))
    if y.ndim == 2 and not is_ours(selector):
        selector = _fit_to_labels(selector, input_for(selector, X), y, setup.budgets)
    else:
        is_one_label = y.ndim == 2 and y.shape[1] == 1  # as a column, it would draw a warning
        call(selector, "fit", input_for(selector, X), y.ravel() if is_one_label else y)
    return selector, selector._fit_record() if isinstance(selector, Selector) else {}


def rank_features(setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Ranking:
    selector, record = fit_selector(setup, point, X, y)
    order = read_order(selector, X.shape[1], setup.budgets)
    if hasattr(selector, "predict") and not hasattr(selector, "get_support"):
        message = "it only ranks features: its own predictions are not scored"
        warnings.warn(Note("predictions-not-scored", message), stacklevel=2)
    if not is_ours(selector):  # ours see to it themselves
        order = constants_last(order, X)
    return Ranking(selector, order, record)


def _fit_to_labels(selector: Any, X: Matrix, Y: Array, budgets: tuple[int, ...]) -> Any:
    """A user's selector sees only the labels that vary, as one constant label makes chi2 all NaN.

    One that refuses a label matrix, and does not claim to take one, is fitted once per label.
    """
    varies = Y.any(axis=0) & ~Y.all(axis=0)
    Y = Y[:, varies].astype(int) if varies.any() else Y.astype(int)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DataConversionWarning)  # about a single column
            call(selector, "fit", X, Y)
        return selector
    except ValueError as refusal:
        if tags_of(selector).target_tags.multi_output:
            raise
        copies = [clone(selector) for _ in Y.T]
        try:
            for copy, label in zip(copies, Y.T, strict=True):
                call(copy, "fit", X, label)
        except Exception:
            raise refusal from None
    message = "takes no label matrix, so it was averaged over the labels"
    warnings.warn(Note("averaged-over-labels", message), stacklevel=2)
    return _averaged(copies, X.shape[1], budgets)


def _averaged(selectors: list[Any], n_features: int, budgets: tuple[int, ...]) -> Any:
    """A selector with their mean scores; or, if they give only an order, by their mean ranks."""
    orders = [read_order(selector, n_features, budgets) for selector in selectors]
    name = _attribute(selectors[0])
    if name in _SCORES:
        scores = np.array([getattr(selector, name) for selector in selectors], float)
        with np.errstate(invalid="ignore"):
            means = np.nansum(scores, axis=0) / (~np.isnan(scores)).sum(axis=0)
        return SimpleNamespace(scores_=means)
    ranks = np.full((len(orders), n_features), n_features)
    for own, order in zip(ranks, orders, strict=True):
        own[order] = np.arange(len(order))
    return SimpleNamespace(order_=np.argsort(ranks.sum(axis=0), kind="stable"))


def constants_last(order: Array, X: Matrix) -> Array:
    """A model with no intercept takes a constant column for one, and ranks it first."""
    is_constant = known_ranges(X)[order] == 0
    return np.concatenate([order[~is_constant], order[is_constant]])


def give_hierarchy(estimator: Any, hierarchy: Hierarchy | None) -> Any:
    """Set the parameter `hierarchy`, of the estimator or of any within it."""
    names = [name for name in estimator.get_params() if name.split("__")[-1] == "hierarchy"]
    if names:
        estimator.set_params(**dict.fromkeys(names, hierarchy))
    return estimator


def input_for(estimator: Any, X: Matrix) -> Matrix:
    """X in a storage that the estimator takes."""
    if sparse.issparse(X) and tags_of(estimator).input_tags.sparse:
        return indexed_by_int32(X)
    return np.ascontiguousarray(dense(X))


def _attribute(selector: Any) -> str:
    name = next((name for name in _ATTRIBUTES if hasattr(selector, name)), None)
    if name is None:
        raise TypeError(f"a selector should set one of {', '.join(_ATTRIBUTES)} in fit")
    return name


def read_order(selector: Any, n_features: int, budgets: tuple[int, ...]) -> Array:
    name = _attribute(selector)
    values = np.asarray(getattr(selector, name))
    if name == "order_":
        return checked_order(values, n_features, max(budgets), name)
    if values.shape != (n_features,):
        raise ValueError(f"{name} should have shape ({n_features},), not {values.shape}")
    values = values.astype(float)
    _check_values(values, name)
    if name == "ranking_":
        return _order_of_ranks(values, min(budgets))
    return np.argsort(-values, kind="stable")  # NaN comes last


def _check_values(values: Array, name: str) -> None:
    """Where nothing tells the features apart, the ranking is just the order of the columns."""
    if not np.isfinite(values).any() and len(np.unique(values)) == 1:
        raise ValueError(f"{name} is {values[0]} for every feature, so it ranks nothing")
    if np.isnan(values).any():
        message = f"features whose {name} is NaN come last"
        warnings.warn(Note("nan-feature-scores", message), stacklevel=2)
    if len(values) > 1 and len(np.unique(values)) == 1:
        message = f"{name} is the same for every feature, so it ranks nothing"
        warnings.warn(Note("equal-feature-scores", message), stacklevel=2)


def checked_order(order: Array, n_features: int, needed: int, name: str) -> Array:
    are_columns = order.ndim == 1 and np.isin(order, np.arange(n_features)).all()
    if not are_columns or not needed <= len(set(order)) == len(order):
        raise ValueError(f"{name} should list {needed} or more distinct column numbers")
    return order.astype(np.int64)


def _order_of_ranks(ranks: Array, smallest_budget: int) -> Array:
    if np.nanmin(ranks) < 1:  # it may well be an argsort, which would be misread
        raise ValueError(
            "ranking_ should give each column's rank, 1 for the best; "
            "a list of columns, best first, goes in order_"
        )
    tied = np.sum(ranks == np.nanmin(ranks))
    if tied > smallest_budget:
        raise ValueError(f"ranking_ puts {tied} features first; set n_features_to_select to 1")
    return np.argsort(ranks, kind="stable")
