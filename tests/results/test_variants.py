import json
from pathlib import Path

import pytest

import wrapfs
from tests.generated import ladder, write_run
from wrapfs import shipped
from wrapfs.report.names import Names
from wrapfs.results.pool import gather

MARKED = "emotions (sample of 100)"


def edit_run(folder, entry=None, **record):
    path = Path(folder, "run.json")
    content = json.loads(path.read_text())
    content["config"]["datasets"] = [entry] if entry else []
    for data in content["datasets"].values():
        data.update(record)
    path.write_text(json.dumps(content))


@pytest.fixture
def quoted(project):
    Path("q.csv").write_text("dataset,method,metric,value\nEmotions,theirs,one_error,0.3")
    return "q.csv"


def test_a_sample_is_marked_and_kept_apart_from_quoted_figures(quoted):
    with Path(quoted).open("a") as file:
        file.write("\nYeast,theirs,one_error,0.3")
    datasets = [
        {"name": "emotions", "sample": 100},
        wrapfs.load_dataset("yeast", sample=100),
        {"path": "toy.arff", "sample": 60},  # a sample of every row is the whole set
    ]
    results = wrapfs.run(datasets=datasets, methods=["mlknn"], folds=2, jobs=1, out="r")
    marked = [MARKED, "yeast (sample of 100)", "toy"]
    assert list(results.table("one_error").index) == marked
    assert all(f"{name}: mean" in repr(results) for name in marked)
    both = wrapfs.load_results("r", quoted)
    assert list(both.table("one_error").index) == [*marked, "Emotions", "Yeast"]
    assert both.stats("one_error")["ranks"] == {}
    assert f"{MARKED} is kept apart from the scores on the whole of emotions." in both.notes
    assert [note.subject for note in both.notes if note.code == "sample-kept-apart"] == marked[:2]


def test_a_sample_stands_beside_a_run_on_the_whole_set(project):
    for seed, folder in enumerate(["whole", "part"]):
        write_run(folder, ladder(["a", "b"], ["emotions"]), seed=seed)
    edit_run("part", notes=["a stratified sample of 100 of the 593 rows"], data_hash="other")
    result = wrapfs.load_results("whole", "part").stats("one_error")
    assert result["datasets"] == ["emotions"] and list(result["means"]["a"]) == ["emotions", MARKED]


def test_the_released_sample_is_marked(cli):
    results = wrapfs.load_results("results/paper/20newsgroups", shipped.PUBLISHED / "hifsot.csv")
    scored = results.table("accuracy")["hifsot"].dropna()
    assert list(scored.index) == ["20newsgroups (sample of 3769)"]
    assert scored.index[0] in cli("compare", "results/paper/20newsgroups").stdout


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"ignore": ["x"]}, "'ignore'"),
        ({"labels": 2, "own_split": True}, "'labels' and 'own_split'"),
        ({"target": "x", "tree": "t.csv"}, "'target' and 'tree'"),
        ({"path": ["emotions.arff"]}, "your own data"),
    ],
)
def test_a_changed_catalog_set_is_not_ranked_with_quoted_figures(quoted, options, named):
    write_run("r", ladder(["a"], ["emotions"]))
    edit_run("r", {"name": "emotions"} | options)
    with pytest.raises(wrapfs.InputError, match=f"{named}.*another 'name'"):
        wrapfs.load_results("r", quoted).stats("one_error", convention="paper")
    assert wrapfs.load_results("r").notes == []
    edit_run("r", {"name": "emotions"}, catalog=True)
    assert wrapfs.load_results("r", quoted).notes == []


@pytest.mark.parametrize("options", [{"path": ["emotions.arff"]}, {"own_split": True}])
def test_a_copy_or_another_split_of_a_catalog_set_is_ranked_with_quoted_figures(quoted, options):
    write_run("r", ladder(["a"], ["emotions"]))
    edit_run("r", {"name": "emotions"} | options, rows=593, features=72, labels=6)
    results = wrapfs.load_results("r", quoted, convention="paper")
    assert len(results.stats("one_error")["ranks"]) == 2
    assert [note.code for note in results.notes] == ["not-the-catalog-set"]


def test_one_file_under_nine_names_counts_once(project):
    write_run("r", ladder(["x", "y"], list("abcdefghi")))
    assert "significantly" in wrapfs.load_results("r").stats("one_error")["verdict"]
    edit_run("r", data_hash="same")
    result = wrapfs.load_results("r").stats("one_error")
    assert result["datasets"] == ["a"] and "significantly" not in result["verdict"]
    assert sum(result["win_tie_loss"]["y"]["corrected"]) == 1
    assert "Not ranked: b, c, d and 5 more, with the data of a" in " ".join(result["notes"])


def test_a_name_is_split_only_where_wrapfs_marked_it(quoted):
    write_run("r", ladder(["ours (quoted)"], ["emotions", "d (sample of 5)"]))
    edit_run("r", catalog=True)
    Path("names.yaml").write_text("{ours: Ours, theirs: Theirs, d: D}")
    names = Names.read(gather([Path("r"), Path(quoted)]), Path("names.yaml"))
    assert names.method("theirs (quoted)") == "Theirs (quoted)"
    assert names.method("ours (quoted)") == "ours (quoted)"
    assert names.dataset("d (sample of 5)") == "d (sample of 5)"
