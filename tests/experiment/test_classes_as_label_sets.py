import pytest

from wrapfs import InputError, run

KNN = {"class": "sklearn.neighbors.KNeighborsClassifier"}
FOREST = {"class": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 2}}


def metrics_of(**config):
    return set(run({"datasets": ["glass"], "folds": 2, **config}).scores["metric"])


@pytest.mark.parametrize(
    "config",
    [
        {"methods": ["prior"]},
        {"methods": [KNN, FOREST]},
        {"methods": [FOREST], "protocol": "classification"},
        {"methods": [FOREST], "datasets": [{"name": "glass", "label_sets": True}]},
    ],
)
def test_classifiers_get_classes_as_label_sets(config):
    assert "pooled_average_precision" in metrics_of(**config)


def test_a_forest_alone_still_selects_features():
    assert "accuracy" in metrics_of(methods=[FOREST], datasets=[{"name": "glass", "budgets": [2]}])


def test_a_stated_reading_is_obeyed():
    with pytest.raises(InputError, match="prior is for multi-label data"):
        metrics_of(methods=["prior"], datasets=[{"name": "glass", "label_sets": False}])
