"""ARFF files whose labels no XML or -C marks: Weka's and Clus's."""

import pytest

from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

WEKA = """@relation zoo
@attribute name string
@attribute legs INTEGER [0,9]
@attribute hair {false, true}
@attribute eggs {false, true}
@attribute type { mammal, 'big bird' }
@data
bear,4,true,false,mammal
emu,2,false,true,'big bird'
"""
TREE = "a,a/x,a/y,b/x"
DAG = "root/a,root/b,a/c,b/c,c/d"


def clus(declared, *rows):
    header = f"@relation c\n@attribute x real\n@attribute class hierarchical {declared}\n@data\n"
    return header + "\n".join(row if row[0] == "{" else f"1,{row}" for row in rows)


@pytest.fixture
def load(tmp_path):
    def load(*texts, **options):
        paths = [tmp_path / f"{name}.arff" for name in "ab"[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return load_dataset(paths, **options)

    return load


@pytest.mark.parametrize(
    ("target", "y"), [("type", ["mammal", "big bird"]), ("legs", [4, 2]), ("name", ["bear", "emu"])]
)
def test_a_target_of_any_type(load, target, y):
    data = load(WEKA, target=target, ignore="hair")
    assert data.y.tolist() == y
    assert set(data.feature_names) == {"legs", "eggs", "type"} - {target}


@pytest.mark.parametrize("labels", [["eggs", "hair"], -3])
def test_labels_by_name_or_count(load, labels):
    data = load(WEKA, labels=labels, ignore=["type"])
    assert (data.label_names, data.y.tolist()) == (("hair", "eggs"), [[1, 0], [0, 1]])
    assert data.X.tolist() == [[4], [2]]


def test_a_files_own_label_is_not_silently_a_feature(load):
    data = load(WEKA.replace("zoo", "'zoo: -C -3'"), labels="hair", ignore=["type", "name"])
    assert [(note.code, note.subject) for note in data.notes] == [("label-left-out", "eggs")]
    assert "eggs" not in data.feature_names


@pytest.mark.parametrize("declared", [TREE, "{" + TREE + "}", ""])
def test_one_path_per_row_is_a_class(load, declared):
    data = load(clus(declared, "a@a/x", "b/x", "a"))
    assert data.y.tolist() == ["a/x", "b/x", "a"]
    assert data.hierarchy.path("b/x") == ("b", "b/x")
    assert ("a/y" in data.hierarchy.leaves) == bool(declared)


def test_several_paths_are_labels_with_their_ancestors(load):
    data = load(clus(TREE, "a/y"), clus(TREE, "a/x@b/x"))
    assert data.label_names == data.hierarchy.nodes[:-1] == ("a", "a/x", "a/y", "b", "b/x")
    assert data.hierarchy.path("b/x") == ("b", "b/x")
    assert data.y.tolist() == [[1, 0, 1, 0, 0], [1, 1, 0, 1, 1]]


def test_edges_make_a_graph_or_a_tree(load):
    data = load(clus(DAG, "d", "b"))
    assert (data.label_names, data.y.tolist()) == (tuple("abcd"), [[1, 1, 1, 1], [0, 1, 0, 0]])
    assert data.hierarchy.parents("a") == (data.hierarchy.root,)
    assert load(clus("root/a,root/b,a/c", "c", "b")).hierarchy.path("c") == ("a", "c")


@pytest.mark.parametrize(
    ("declared", "path"),
    [
        ("a,a.x,a.x.k,b", ("a", "a.x", "a.x.k")),
        ("a.x,b.x", ("a", "a.x")),
        ("", ("a", "a.x")),
        ("1,1.0,1.1,1.10", ("1", "1.10")),
        ("1,1.0,2,2.0", ("1", "1.0")),
        ("root.a,root.b,a.c", ("a", "c")),
        ("a,a.x,a.in/out", ("a", "a.in/out")),
        ("v1,v1.2,v1.2/x", ("v1.2", "v1.2/x")),
        ("st.louis,a/x.y", ("a", "a/x.y")),
    ],
)
def test_levels_are_parted_by_dots_or_slashes(load, declared, path):
    data = load(clus(declared, path[-1], path[0]))
    assert data.y.tolist() == [path[-1], path[0]]
    assert data.hierarchy.path(path[-1]) == path


def test_clus_names_and_keys(load):
    text = (
        "@relation c\n@attribute gene KEY\n@attribute salt_5% real\n@attribute t real\n"
        "@attribute t real\n@attribute class hierarchical a,b\n@data\n17,1,2,3,a\n18,4,5,6,b"
    )
    data = load(text)
    assert data.feature_names == ("salt_5%", "t#1", "t#2")
    assert data.X.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert load(text, ignore="t#1").X.tolist() == [[1, 3], [4, 6]]
    with pytest.raises(InputError, match="attribute 't'"):
        load(text, ignore="t")


def test_sparse_indices_from_one_are_not_shifted(load):
    data = load(clus(TREE, "{1 5,2 a/x}", "{2 b}"))
    assert (data.X.toarray().tolist(), data.y.tolist()) == ([[5], [0]], ["a/x", "b"])
    assert "starting at 1" in data.notes[0]
    with pytest.raises(InputError, match="seem to start at 0"):
        load(clus(TREE, "{1 5,2 a/x}"), clus(TREE, "{1 b}"))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (WEKA, {}, "option 'labels'.*option 'target'.*last column is 'type'"),
        (WEKA, {"target": "typ"}, "did you mean 'type'"),
        (WEKA, {"target": "type", "labels": 1}, "either 'labels' or 'target'"),
        (WEKA, {"labels": "legs"}, "line 8: not multi-label data"),
        (WEKA, {"labels": 0}, "names or a count"),
        (WEKA + "x,1.5,true,true,mammal", {"target": "legs"}, "line 10: expected a class"),
        (WEKA + "x,1,true,true,?", {"target": "type"}, "line 10: the class is missing"),
        (clus(TREE, "a", "?"), {}, "line 6: a class is missing"),
        (clus(TREE, "a/z"), {}, "line 5: expected a class that the header declares"),
        (clus("a,a/5%x,a/5%y", "a/5%x"), {}, "line 3: .* classes with a % need quotes"),
        (clus("a..b", "a"), {}, "expected a path such as a.b"),
        (clus("a//b", "a"), {}, "expected a path"),
        (clus(DAG + ",d/a", "d"), {}, "its own ancestor"),
        (clus(TREE, "a"), {"tree": "t.csv"}, "remove 'tree'"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_refusals(load, text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, **options)
