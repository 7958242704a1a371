"""CatBoost's models, whose `get_params` lists only the parameters that were set."""

import inspect
from typing import Any

# A default, and the other parameters that say the same thing. CatBoost refuses two of a kind.
_SYNONYMS = {
    "random_state": ("random_seed",),
    "verbose": ("silent", "logging_level", "verbose_eval"),
    "allow_writing_files": ("train_dir", "save_snapshot"),
}


def unlisted_params(estimator: Any) -> list[str]:
    """Return the names of all parameters of the CatBoost models in an estimator."""
    return [
        prefix + name
        for prefix, model in _models(estimator).items()
        for name in inspect.signature(type(model)).parameters
    ]


def adapt(estimator: Any, seed: int) -> None:
    """Seed each CatBoost model, and keep it from printing, writing logs and taking every core."""
    defaults = {
        "random_state": seed,
        "verbose": False,
        "allow_writing_files": False,
        "thread_count": 1,
    }
    for model in _models(estimator).values():
        given = model.get_params()
        for name, value in defaults.items():
            if all(given.get(key) is None for key in (name, *_SYNONYMS.get(name, ()))):
                model.set_params(**{name: value})
        # Its `get_params` copies a list, which scikit-learn's `clone` takes for a change.
        lists = {name: value for name, value in given.items() if isinstance(value, list)}
        model.set_params(**{name: tuple(value) for name, value in lists.items()})


def _models(estimator: Any) -> dict[str, Any]:
    """Return the estimator and those of its parts that are CatBoost's, by their prefixes."""
    parts = {"": estimator} | {f"{key}__": part for key, part in estimator.get_params().items()}
    return {
        prefix: part
        for prefix, part in parts.items()
        if type(part).__module__.startswith("catboost.") and hasattr(part, "set_params")
    }
