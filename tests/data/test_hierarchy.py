import pickle

import numpy as np
import pytest

from wrapfs import Dataset
from wrapfs.data.formats.tree import read_tree
from wrapfs.data.hierarchy import MAX_DEPTH, MAX_NODES, Hierarchy
from wrapfs.errors import InputError

PARENTS = {1: 3, 2: 4, 3: 4, 4: None}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "tree.csv").write_text(text, encoding="utf-8")
        return read_tree(tmp_path / "tree.csv")

    return read


def test_structure():
    tree = Hierarchy(PARENTS, {1: "one"})
    assert (tree.root, tree.leaves, tree.children(4), tree.parent(1)) == (4, (1, 2), (2, 3), 3)
    assert (tree.path(1), tree.path(4), tree.name(1), tree.name(2)) == ((3, 1), (), "one", "2")
    assert tree._positions(np.array([3, 1])).tolist() == [2, 0]
    with pytest.raises(InputError, match="label 9 is not a node"):
        tree._positions(np.array([9]))


def test_a_tree_is_a_value():
    parents = dict(PARENTS)
    tree = Hierarchy(parents)
    parents[1] = 2
    assert len({tree, pickle.loads(pickle.dumps(tree)), Hierarchy({3: 4, 2: 4, 1: 3})}) == 1
    assert tree != Hierarchy(parents)


@pytest.mark.parametrize(
    ("parents", "message"),
    [
        ({}, "found none"),
        ({1: 1}, "node 1 is its own ancestor"),
        ({i + 1: i for i in range(MAX_DEPTH + 1)}, "levels deep"),
        (dict.fromkeys(range(MAX_NODES), "root"), "may have"),
    ],
)
def test_what_is_no_tree_is_refused(parents, message):
    with pytest.raises(InputError, match=message):
        Hierarchy(parents)


@pytest.mark.parametrize(
    "text",
    [
        "node,parent\n1,3\n2,4\n3,4\n4,",
        "parent,child\n3,1\n4,2\n4,3",
        "Child,Parent\n1,3\n2,4\n3,4",
        "Classes, by hand\nid,parent_id\n1,3\n2,4\n3,4",
        "node,parent\n1,3\n2,4\n3,4\n1,3",
        "node,parent\n1,3\n2,4\n3,4\n4,0",
        "node,parent\n1,3.0\n2,4.0\n3,4.0\n4,NA",
        "Classes, by hand\n\nParent;Node\n3;1\n4;2\n4;3\n;4",
        "4 3\n4  2\n3 1\n",
        "Classes\n\n4;2;3\n3;1;\n1;;",
        '"4","3","2"\r\n"3","1"',
        "1\t3\n2\t4\n3\t4\n4\t0",
    ],
)
def test_spellings_of_one_tree_file(read, text):
    assert read(text) == Hierarchy(PARENTS)


def test_names_in_bare_edges_may_have_spaces_and_accents(read):
    tree = read("My own tree\nall life,e\u0301lan vital\n\xe9lan vital,x y")
    assert tree.path("x y") == ("\xe9lan vital", "x y")


def test_zero_can_be_the_root_and_codes_stay_text(read):
    assert read("node,parent\n1,0\n2,0").root == 0
    assert read("node,parent\n01,1\n1.0,1").leaves == ("01", "1.0")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,r\nb,c\nc,b", "tree.csv, line 3: node 'b' is its own ancestor"),
        ("a,r\nb,r\na,b", "line 4: node 'a' has a second parent, 'b'; line 2"),
        ("root,\nb,rot", "line 3: the parent 'rot' has no row, though the top 'root' has"),
        ("a,r\nb,A", "line 3: the parent 'A' is spelled 'a' elsewhere"),
        ("a,r\nb,r.", "line 3: the parent 'r.' is spelled 'r' elsewhere"),
        ("a,r\n,r", "line 3: expected a node"),
        ("", "expected a header and rows"),
    ],
)
def test_bad_tree_files_name_the_node_and_line(read, rows, message):
    with pytest.raises(InputError, match=message):
        read("node,parent\n" + rows)


DIAMOND = {"d": ["b", "c"], "b": "a", "c": "a", "a": "root", "e": "root"}


def test_a_dag_lifts_a_label_to_all_its_ancestors():
    dag = Hierarchy(DIAMOND)._dag(5)
    assert dag.lift(np.eye(5, dtype=int)).tolist() == [
        [1, 1, 1, 1, 0],
        [0, 1, 0, 1, 0],
        [0, 0, 1, 1, 0],
        [0, 0, 0, 1, 0],
        [0, 0, 0, 0, 1],
    ]
    assert Hierarchy(DIAMOND) == Hierarchy(DIAMOND | {"d": {"c", "b"}})
    assert Hierarchy(DIAMOND).children("c") == ("d",)


def test_a_cycle_in_a_dag_is_named():
    with pytest.raises(InputError, match="is its own ancestor: 'd' -> 'b' -> 'a' -> 'd'"):
        Hierarchy(DIAMOND | {"a": ["root", "d"]})


def test_one_class_per_row_needs_a_tree():
    with pytest.raises(InputError, match="'d' has 2 parents, where a tree is needed"):
        Dataset([[0], [1]], ["d", "e"], hierarchy=Hierarchy(DIAMOND))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to\nr,a\nr,b", "expected the columns 'parent' and .*found 'from', 'to'"),
        ("r,a,x\nr,a,y\nr,b,z", "a parent and its children"),  # paths
        ("r a b\na x\nb x", "line 3: node 'x' has a second parent, 'b'; line 2"),
        ("node,parent\na,r\nb,r,r", "line 3: expected 2 values"),
        ("", "found neither"),
    ],
)
def test_other_layouts_are_not_taken_for_bare_edges(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
