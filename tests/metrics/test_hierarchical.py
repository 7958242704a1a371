import pytest

from wrapfs import Hierarchy
from wrapfs.metrics.hierarchical import evaluate

TREE = Hierarchy({"a": "", "b": "", "a/other": "a", "a/x": "a", "b/other": "b", "a/x/y": "a/x"})


@pytest.mark.parametrize(
    "truth, predicted, expected",
    [
        (["a/other"], ["b/other"], (0, 0, 4)),
        (["a/other"], ["a/x/y"], (0, 2 / 5, 3)),
        (["a"], ["a/x"], (0, 2 / 3, 1)),
        (["", "a/x", "b"], ["", "a/x", ""], (2 / 3, 2 / 3, 1 / 3)),
    ],
)
def test_examples_worked_out_on_paper(truth, predicted, expected):
    result = evaluate(TREE, TREE._positions(truth), TREE._positions(predicted))
    names = "accuracy", "hierarchical_f1", "tree_induced_error"
    assert result == pytest.approx(dict(zip(names, expected, strict=True)))
