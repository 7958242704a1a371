import pytest

from wrapfs.metrics import metric_name, precisions_in


@pytest.mark.parametrize("name", ["precision_at_1", "precision-at-1", "Precision at 1", "P@1"])
def test_precision_at_k_has_several_spellings(name):
    assert [metric.name for metric in precisions_in([name])] == ["precision_at_1"]


@pytest.mark.parametrize("name", ["precision_at_-1", "precision-at--1", "Precision at -1", "P@-1"])
def test_a_minus_sign_does_not_part_words(name):
    assert metric_name(name).endswith("-1")
    assert precisions_in([name]) == []
