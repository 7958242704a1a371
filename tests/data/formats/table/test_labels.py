"""Labels and classes as tables hold them: in lists, in a second file, or a column per level."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from wrapfs import InputError, load_dataset

Y = [[1, 0, 1], [0, 1, 0], [0, 1, 1]]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def from_cells(cells, **options):
    pd.DataFrame({"x": 0.5, "t": list(cells)}).to_csv("a.csv", index=False)
    return load_dataset("a.csv", labels=["t"], **options)


def from_files(data, labels, /, **options):
    Path("a.csv").write_text(data)
    Path("b.csv").write_text(labels)
    return load_dataset("a.csv", label_file="b.csv", **options)


@pytest.mark.parametrize("dtype", [int, float, bool, np.float32, str])
@pytest.mark.parametrize("container", [np.array, list, tuple, np.atleast_2d])
def test_vectors_as_numpy_prints_them(dtype, container):
    wide = np.tile(Y, 20)  # long enough to wrap
    assert from_cells(map(container, wide.astype(dtype))).y.tolist() == wide.tolist()


@pytest.mark.parametrize(
    ("cells", "options", "names"),
    [
        (["[ 1 -1  1]", "[-1  1 -1]", "[-1  1  1]"], {}, "t1,t2,t3"),
        (["[ 1 10]", "[2]", "[ 2 10]"], {}, "1,2,10"),
        (["[np.str_('a (b)'), np.str_('d')]", "['c']", "['c' 'd']"], {}, "a (b),c,d"),
        (["['a, b' \"d's\"]", "['c']", "['c'\n \"d's\"]"], {}, "a, b,c,d's"),
        (["a b + e f", "c, d", "c, d+e f"], {"tag_separator": "+"}, "a b,c, d,e f"),
        (['c("a", "c d")', "b", 'c("b", "c d")'], {}, "a,b,c d"),
        (["tensor([1., 0., 1.])", "tensor([0., 1., 0.])", "tensor([0., 1., 1.])"], {}, "t1,t2,t3"),
        ([repr(np.array(row, np.int8)) for row in Y], {}, "t1,t2,t3"),
        (['{a,"c d"}', "{b}", '{b,"c d"}'], {}, "a,b,c d"),
        (["a\nc d", "b", "b\nc d"], {}, "a,b,c d"),
        ([b"a;c", b"b", b"b;c"], {}, "a,b,c"),
        (["a/c", "b", "b/c"], {"tag_separator": "/"}, "a,b,c"),
    ],
)
def test_lists(cells, options, names):
    data = from_cells(cells, **options)
    assert (data.y.tolist(), ",".join(data.label_names)) == (Y, names)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([np.zeros(2000), np.ones(2000)], "line 2: the labels are cut short"),
        ([np.array(["a"]), np.array(["a", "b"] * 1000)], "line 3: the labels are cut short"),
        (["[0 1 1]", "[1 0]", "[1 1 0]"], "line 3: expected 3 values"),
        (["[0. 1.]", "[1. nan]"], "line 3: the label 't2' is missing"),
        (["[0 1 1]", "[0 2 0]"], "line 3: expected 0/1"),
        (["[0.1 0.9]", "[0.8 0.2]"], "line 2: expected 0/1"),
        (["number theory", "optics", "graph theory"], "'number theory'.*'tag_separator'"),
        (["[number theory]", "[optics]"], "'number theory'.*'tag_separator'"),
        (["(a, b)", "(a)"], "line 2: ',' would split .* inside its brackets"),
        ([{"a": 1, "b": 0}, {"a": 0, "b": 1}], "line 2: .* found a dictionary"),
        (["a,b", "b|c"], "line 2: 'a,b' may be one label or several; set 'tag_separator' to '\\|'"),
        (["deep sea+sun", "sun", "sun+deep sea"], "'tag_separator'"),
    ],
)
def test_doubtful_lists_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        from_cells(cells)


def test_a_separator_settles_the_doubt():
    assert from_cells(["a b", "c"], tag_separator=" ").label_names == ("a", "b", "c")
    assert from_cells(["a b", "c"], tag_separator=";").label_names == ("a b", "c")
    assert from_cells(["a,b", "b|c"], tag_separator="|").label_names == ("a,b", "b", "c")


def from_columns(no, yes, **options):
    pd.DataFrame(np.where(Y, yes, no), columns=list("pqr")).assign(x=0.5).to_csv("a.csv")
    return load_dataset("a.csv", labels=list("pqr"), **options)


@pytest.mark.parametrize(
    ("no", "yes"), [("", "X"), (" ", "✓"), ("", "1.0"), ("", "yes"), ("b'no'", "b'yes'")]
)
def test_ticks_and_bytes(no, yes):
    assert from_columns(no, yes).y.tolist() == Y


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("✓,x\n2,x,✓", "line 2: expected 0/1"),  # Here a cross means no.
        ("x,0\n2,,1", "line 2: expected 0/1"),
        ("1,0\n2,,1", "line 3: the label 'p' is missing; set 'unknown_labels'.*1 of 2"),
        ("x,\n2,?,x", "line 3: the label 'p' is missing"),
        ("b'1',b'?'\n2,b'0',b'1'", "line 2: the label 'q' is missing"),
    ],
)
def test_what_is_no_tick_is_refused(cells, message):
    Path("a.csv").write_text(f"f,p,q\n1,{cells}", encoding="utf-8")
    with pytest.raises(InputError, match=message):
        load_dataset("a.csv", labels=-2)


@pytest.mark.parametrize(
    ("header", "known", "unknown"),
    [
        ("p,q", ["1,0", "0,1", "1,1"], ",?"),
        ("p,q", ["yes,no", "no,yes", "yes,yes"], "no,NA"),
        ("t", ["p", "q", "p;q"], "?"),
        ("t", ["[1 0]", "[0 1]", "[1 1]"], "[0. nan]"),
        ("t", ["[1 0]", "[0 1]", "[1 1]"], "NA"),
    ],
)
def test_unknown_labels_are_absent_or_dropped(header, known, unknown):
    Path("a.csv").write_text(f"x,who,{header}\n1,a,{known[0]}\n2,b,{unknown}\n3,c,{known[1]}")
    Path("b.csv").write_text(f"x,who,{header}\n4,d,{known[2]}")
    load = partial(load_dataset, ["a.csv", "b.csv"], labels=header.split(","), groups="who")
    assert load(unknown_labels="absent").y.tolist() == [[1, 0], [0, 0], [0, 1], [1, 1]]
    data = load(unknown_labels="drop")
    assert (data.X.tolist(), data.y.tolist()) == ([[1], [3], [4]], [[1, 0], [0, 1], [1, 1]])
    assert (data.n_train, data.groups.tolist()) == (2, ["a", "c", "d"])
    with pytest.raises(InputError, match=r"a\.csv, line 3: .*'unknown_labels'"):
        load()


def test_dropping_must_leave_rows():
    Path("a.csv").write_text("x,p,q\n1,0,\n2,?,1")
    with pytest.raises(InputError, match="every row has an unknown label"):
        load_dataset("a.csv", labels=-2, unknown_labels="drop")


X = "x\n.5\n.6\n.7"
X_BY_ID = "id,x\n7,.5\n8,.6\n9,.7"


@pytest.mark.parametrize(
    ("data", "labels", "options"),
    [
        (X, "p,q,r\n1,0,1\n0,1,0\n0,1,1", {}),
        (X, ",p,q,r\n0,1,0,1\n1,0,1,0\n2,0,1,1", {}),
        (X, "p,q,r,s\n1,0,1,a\n0,1,0,b\n0,1,1,c", {"ignore": ["s"]}),
        (X, "p,q,r,s\n1,0,1,a\n0,1,0,b\n0,1,1,c", {"labels": ["p", "q", "r"]}),
        (X_BY_ID, "ID,p,q,r\n9,0,1,1\n7,1,0,1\n8,0,1,0", {}),
        (X_BY_ID, "id,p,q,r\n9,0,1,1\n7,1,0,1\n8,0,1,0", {"labels": 3, "ignore": ["id"]}),
        (X_BY_ID, "id,tags\n9,b;c\n7,a;c\n8,b", {}),
        (X_BY_ID, "id,p,q,r\n9.0,0,1,1\n7.0,1,0,1\n8.0,0,1,0", {}),
        (",id,x\n0,a,.5\n1,b,.6\n2,c,.7", ",id,p,q,r\n0,c,0,1,1\n1,a,1,0,1\n2,b,0,1,0", {}),
        ("x,p\n.5,1\n.6,0\n.7,0", "p,q,r\n1,0,1\n0,1,0\n0,1,1", {}),
        (X_BY_ID, "p,q,r,photo\n0,1,1,9\n1,0,1,7\n0,1,0,8", {}),
        ("x,scan\n.5,u\n.6,v\n.7,w", "file,p,q,r\nw,0,1,1\nu,1,0,1\nv,0,1,0", {"ignore": ["scan"]}),
        (",a,x\n0,u,.5\n1,v,.6\n2,w,.7", ",b,p,q,r\n0,w,0,1,1\n1,u,1,0,1\n2,v,0,1,0", {}),
        ("u,.5\nv,.6\nw,.7", "w,0,1,1\nu,1,0,1\nv,0,1,0", {"header": False, "labels": -3}),
        (
            X_BY_ID,
            "f,p,q,r\n7.png,1,0,1\n8.png,0,1,0\n9.png,0,1,1",
            {"labels": -3, "ignore": ["id"]},
        ),
        (X_BY_ID, "f,p,q,r\nz,1,0,1\ny,0,1,0\nx,0,1,1", {"ignore": ["id", "f"]}),
        (X_BY_ID, ",tags\n0,a;c\n1,b\n2,b;c", {"ignore": ["id"]}),
        (
            ",a,x\n0,u,.5\n1,v,.6\n2,w,.7",
            ",b,p,q,r\n2,m,0,1,1\n0,k,1,0,1\n1,l,0,1,0",
            {"labels": -3, "ignore": ["a"]},
        ),
        ("i,x\n4,.5\n5,.6\n4,.7", "i,p,q,r\n4,1,0,1\n5,0,1,0\n4,0,1,1", {}),
    ],
)
def test_labels_in_a_second_file(data, labels, options):
    found = from_files(data, labels, **options)
    assert (found.X.tolist(), found.y.tolist()) == ([[0.5], [0.6], [0.7]], Y)


@pytest.mark.parametrize("options", [{"target": "c"}, {"levels": ["c"]}])
def test_classes_in_a_second_file(options):
    assert from_files(X_BY_ID, "id,c\n9,c\n7,a\n8,b", **options).y.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("p,q\n1,0\n0,1", {}, "b.csv: expected a row for each of the 3 rows of the data, found 2"),
        ("id,p\n7,1\n8,0\n6,1", {}, "b.csv, line 4: .*'6' is not in a.csv"),
        ("id,p\n7,1\n7,0\n9,1", {}, "b.csv, line 3: .*'7' is repeated"),
        ("id,c\n9,\n7,a\n8,b", {"target": "c"}, "b.csv, line 2: the class is missing"),
        ("image,p\n9a,1\n7a,0\n8a,1", {"labels": ["p"]}, "'id' look like IDs.*'image' to 'ignore'"),
        ("no,p\n9,1\n7,0\n7,1", {"labels": ["p"]}, "'no' and the data's 'id' look like IDs"),
        ("id,p\n7,1\n8,0\n9,1", {"labels": 2}, "expected 2 labels, found 1"),
    ],
)
def test_second_files_that_do_not_fit(labels, options, message):
    with pytest.raises(InputError, match=message):
        from_files(X_BY_ID, labels, **options)


def test_levels_spell_the_tree():
    Path("a.csv").write_text("low,x,top\nother,1,a\nother,2,b\n,3,a\nc/d,4,b\n")
    data = load_dataset("a.csv", levels=["top", "low"])
    tree = data.hierarchy
    paths = [[tree.name(node) for node in tree.path(row)] for row in data.y]
    assert paths == [["a", "other"], ["b", "other"], ["a"], ["b", "c/d"]]
    assert (data.feature_names, len(tree.leaves)) == (("x",), 3)
    with pytest.raises(InputError, match="line 4: 'low' is missing"):
        load_dataset("a.csv", levels=["low", "top"])


@pytest.mark.parametrize("tops", ["", "1,\n2,\n"])
def test_several_tops_get_a_root(tops):
    Path("a.csv").write_text("x,c\n1,3\n2,4\n")
    Path("tree.csv").write_text(f"child,parent\n{tops}3,1\n4,2\n")
    data = load_dataset("a.csv", target="c", tree="tree.csv")
    assert [data.hierarchy.path(node) for node in data.y] == [(1, 3), (2, 4)]
    assert "a root is added above the tree's 2 tops: '1', '2'" in data.notes


@pytest.mark.parametrize(
    ("names", "n_train"),
    [
        ("train val test", 4),
        ("test-train test-dev test-test", 4),
        ("a b c", 4),
        ("train valid", 2),
        ("train test val", None),
        ("train test holdout", None),
        ("validation train test", None),
        ("a b train", None),
    ],
)
def test_the_last_part_is_tested_unless_the_names_object(names, n_train):
    paths = [Path(f"{name}.csv") for name in names.split()]
    for path in paths:
        path.write_text("x,c\n1,a\n2,b\n")
    data = load_dataset(paths, target="c")
    assert data.n_train == n_train
    assert any("first two" in note for note in data.notes) == (n_train == 4)


def test_case_does_not_count_in_levels():
    Path("a.csv").write_text("x,top,low\n1,frog,a\n2,Frog,b\n")
    assert load_dataset("a.csv", levels=["top", "low"]).y.tolist() == ["Frog/a", "Frog/b"]
    apart = load_dataset("a.csv", levels=["top", "low"], case_sensitive=True)
    assert apart.y.tolist() == ["frog/a", "Frog/b"]


def test_levels_go_from_the_top_down():
    rows = "x,top,mid,low\n1,A,a,p\n2,A,a,q\n3,A,b,r\n4,B,c,s\n"
    Path("a.csv").write_text(rows)
    for levels in (["low", "mid", "top"], ["top", "low", "mid"]):
        with pytest.raises(InputError, match="top down, but each 'low' lies within one 'mid'"):
            load_dataset("a.csv", levels=levels)
    with pytest.raises(InputError, match="each of the 'levels' once"):
        load_dataset("a.csv", levels=["top", "top"])
    Path("a.csv").write_text(rows + "5,B,c,p\n")
    assert not load_dataset("a.csv", levels=["top", "mid", "low"]).notes
    assert "'top' is put below 'low'" in load_dataset("a.csv", levels=["low", "top"]).notes[-1]


@pytest.mark.parametrize("children", [["other"], ["young", "old"]])
def test_every_parent_may_have_the_same_children(children):
    paths = [f"{top}/{child}" for top in "ABC" for child in children]
    Path("a.csv").write_text("x,top,low\n" + "\n".join("1," + p.replace("/", ",") for p in paths))
    data = load_dataset("a.csv", levels=["top", "low"])
    assert (data.y.tolist(), data.notes) == (paths, ())


def test_parents_may_be_given_by_name():
    Path("a.csv").write_text("x,c\n1,a\n2,b\n")
    Path("tree.csv").write_text("id,name,parent\n1,m,r\n2,a,r\n3,b,m\n")
    data = load_dataset("a.csv", target="c", tree="tree.csv")
    assert [data.hierarchy.path(node) for node in data.y] == [("2",), ("1", "3")]


def test_a_list_of_0_and_1_is_no_decimal():
    assert from_cells(["1", "1,0", "0"]).y.tolist() == [[0, 1], [1, 1], [1, 0]]
    assert from_cells(["1,0", "0,0"]).y.tolist() == [[1], [0]]
    assert from_cells(["1", "1,1", "2"]).y.tolist() == [[1, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [(["1,2,3", 1.2], None, "row 3: .* the number 1.2"), (["a\nb", "a"], "\n", "line break")],
)
def test_lists_that_a_workbook_has_changed(cells, separator, message):
    pytest.importorskip("openpyxl")
    pd.DataFrame({"x": 0.5, "t": cells}).to_excel("a.xlsx", index=False)
    with pytest.raises(InputError, match=message):
        load_dataset("a.xlsx", labels=["t"], tag_separator=separator)
