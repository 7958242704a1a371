"""The docstrings of the public API are valid numpydoc, and say what the code does."""

import inspect

import numpy as np
import pandas as pd
import pytest
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate
from sklearn.base import BaseEstimator, is_classifier

import wrapfs
from tests import generated
from wrapfs.classifiers.forest import MultiLabelForest
from wrapfs.classifiers.ridge import MultiLabelKernelRidge, MultiLabelRidge

IGNORED = {
    "GL01",  # PEP 257, which this project follows, puts the summary right after the quotes
    "ES01",  # where the summary says it all, an extended one would only pad it
    "SA01",  # the API reference lists all of the few public names on one page
}
IGNORED_IN_METHODS = IGNORED | {"EX01"}  # the class's example shows its methods
IGNORED_IN_ONE_LINERS = {"GL02"}  # PEP 257 closes the quotes on the same line

NAMED_BY_CONFIGS = [MultiLabelForest, MultiLabelKernelRidge, MultiLabelRidge]
DOCUMENTED = [getattr(wrapfs, name) for name in wrapfs.__all__] + NAMED_BY_CONFIGS
CLASSES = [thing for thing in DOCUMENTED if inspect.isclass(thing)]
ESTIMATORS = [cls for cls in CLASSES if issubclass(cls, BaseEstimator)]
each_estimator = pytest.mark.parametrize("cls", ESTIMATORS, ids=lambda cls: cls.__name__)


def path_of(thing):
    return f"{thing.__module__}.{thing.__qualname__}"


def public_methods():
    """Return the path of each public method that wrapfs defines, once for all that inherit it."""
    return {
        path_of(method)
        for cls in CLASSES
        for name, method in inspect.getmembers(cls, inspect.isroutine)
        if not name.startswith("_")
        and (getattr(method, "__module__", None) or "").startswith("wrapfs.")
    }


def faults(path, ignored):
    report = validate(path)
    if "\n" not in report["docstring"]:
        ignored = ignored | IGNORED_IN_ONE_LINERS
    return [f"{code}: {message}" for code, message in report["errors"] if code not in ignored]


def section(cls, title):
    return NumpyDocString(inspect.getdoc(cls))[title]


def names_in(cls, title):
    return sorted(name.strip() for entry in section(cls, title) for name in entry.name.split(","))


def fitted(cls):
    """Fit the estimator to a data frame, which scikit-learn's `feature_names_in_` needs."""
    X, Y = generated.multilabel()
    frame = pd.DataFrame(X).add_prefix("x")
    model = cls()
    takes_labels = is_classifier(model) or not model.__sklearn_tags__().target_tags.single_output
    return model.fit(frame, Y if takes_labels else np.arange(len(X)) % 3)


@pytest.mark.parametrize("thing", DOCUMENTED, ids=lambda thing: thing.__name__)
def test_a_public_name_has_a_valid_docstring(thing):
    assert faults(path_of(thing), IGNORED) == []


@pytest.mark.parametrize("path", sorted(public_methods()))
def test_a_public_method_has_a_valid_docstring(path):
    assert faults(path, IGNORED_IN_METHODS) == []


@each_estimator
def test_the_documented_parameters_are_the_constructors(cls):
    assert names_in(cls, "Parameters") == sorted(inspect.signature(cls).parameters)


@each_estimator
def test_the_documented_attributes_are_those_of_a_fit(cls):
    learned = [name for name in vars(fitted(cls)) if name.endswith("_") and name[0] != "_"]
    assert names_in(cls, "Attributes") == sorted(learned)
    assert [entry.name for entry in section(cls, "Attributes") if not entry.type] == []
    assert [entry.name for entry in section(cls, "Attributes") if not entry.desc] == []


@each_estimator
def test_an_estimator_has_references_and_an_example(cls):
    assert section(cls, "References")
    assert any(line.startswith(">>> ") for line in section(cls, "Examples"))
