from pathlib import Path

import pandas as pd

from wrapfs import FisherScore, load_dataset


def test_a_config_may_mix_both_tasks_and_choose_its_classifier(project, cli):
    Path("c.yaml").write_text(
        "datasets: [toy.arff, glass]\nfolds: 2\nstratify: true\n"
        "methods: [ridge, fisher, all-features, random-features]\n"
        "classifier: {class: sklearn.dummy.DummyClassifier, params: {strategy: most_frequent}}\n"
    )
    assert "glass: Tree-induced error ↓ by number of features" in cli("run", "c.yaml").stdout
    scores = pd.read_csv("results/c/scores.csv").query("metric == 'accuracy'")
    budgets = scores.groupby("method")["n_features"].agg(set).to_dict()
    assert budgets == {"fisher": {2, 5, 7, 8}, "random-features": {2, 5, 7, 8}, "all-features": {9}}
    assert (scores["value"].round(4) == round(76 / 214, 4)).all()  # the largest class's share


def test_select_saves_the_top_features_by_name(project, cli):
    cli("select", "glass", "--method", "fisher", "-k", 3, "--out", "top.csv")
    glass = load_dataset("glass")
    expected = [glass.feature_names[j] for j in FisherScore().fit(glass.X, glass.y).order_[:3]]
    assert list(pd.read_csv("top.csv")["feature"]) == expected


def test_select_draws_hifsots_tree_and_init_writes_its_config(project, cli):
    rows = [f"{i % 3},{i % 2},{'ab'[i % 2]}/{'xyz'[i % 3]}" for i in range(30)]
    Path("taxa.csv").write_text("\n".join(["third,half,kind", *rows]))
    assert "├── a: half" in cli("select", "taxa.csv", "--target", "kind").stdout
    cli("init", "taxa.csv", "--target", "kind")
    assert "taxa: Accuracy" in cli("run", "experiment.yaml").stdout


def test_select_refuses_what_it_cannot_do(project, cli):
    assert "multi-label" in cli("select", "toy.arff", status=2).stderr
    assert "did you mean 'relief'" in cli("select", "glass", "--method", "relieff", status=2).stderr
