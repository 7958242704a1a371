import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

TREE = "node,parent,name\n1,4,oak\n2,4,other\n3,5,other\n4,5,tree\n5,,plant"
MIXED = "x,colour,ripe,c\n1,red,Yes,a\n?,blue,no,b\n3,green,yes,a"


@pytest.fixture
def load(tmp_path):
    def load(text, tree=None, **options):
        (tmp_path / "toy.csv").write_text(text, encoding="utf-8")
        if tree:
            options["tree"] = tmp_path / "tree.csv"
            options["tree"].write_text(tree, encoding="utf-8")
        return load_dataset(tmp_path / "toy.csv", **{"target": "c"} | options)

    return load


def test_paths_spell_the_tree(load):
    data = load("x,c\n1,a/other\n2,b / other\n3,/a/")
    tree = data.hierarchy
    assert data.y.tolist() == ["a/other", "b/other", "a"]
    assert (tree.root, tree.path("b/other")) == ("", ("b", "b/other"))
    assert data.label_names == ("a", "other", "other")


def with_classes(classes):
    return "x,c\n" + "".join(f'1,"{cell}"\n' for cell in classes)


@pytest.mark.parametrize("mark", [" -> ", "::", ">", "\\", "|", "; ", ".", ":", " » "])
def test_paths_with_another_mark(load, mark):
    paths = [["plant", "oak"], ["plant", "fir", "dwarf"], ["fungus", "cep"]]
    text = with_classes(map(mark.join, paths))
    with pytest.raises(InputError) as refusal:
        load(text)
    assert f"set 'path_separator' to {mark.strip()!r}" in str(refusal.value)
    data = load(text, path_separator=mark.strip())
    assert data.y.tolist() == ["plant/oak", "plant/fir/dwarf", "fungus/cep"]
    assert len(load(text, path_separator="/").hierarchy.children("")) == 3


def test_a_slash_is_part_of_a_name_under_another_mark(load):
    data = load(with_classes(["rock > AC/DC", "Rock>Queen", "rock>Yes"]), path_separator=">")
    assert (data.label_names, data.hierarchy.children("")) == (("AC/DC", "Queen", "Yes"), ("rock",))


@pytest.mark.parametrize(
    ("classes", "mark", "options"),
    [
        (["sea", "sun", "sun, sea"], ",", {}),
        (["1", "2", "1 2"], " ", {}),
        (["a/x|b/y", "b/z|a/x"], "|", {}),
        (["a>x;b>y", "b>z"], ";", {"path_separator": ">"}),
        (["['sea', 'sun']", "['sky']"], ",", {}),
    ],
)
def test_several_classes_in_a_cell_are_refused(load, classes, mark, options):
    with pytest.raises(InputError, match="give 'c' as 'labels'") as refusal:
        load(with_classes(classes), **options)
    assert f"'tag_separator' to {mark!r}" in str(refusal.value)
    if "path_separator" in str(refusal.value):
        assert load(with_classes(classes), path_separator="/").y.tolist() == classes


@pytest.mark.parametrize(
    "classes",
    [
        ["float", "non-float", "non-window"],
        ["St. Louis", "St. Paul", "Washington, D.C.", "Washington"],
        ["E.coli", "E.faecalis", "S.aureus"],
        ["<=50K", ">50K", ">90K"],
        ["age > 30", "age > 60", "child"],
        ["1.5", "1.25", "2.5"],
        ["10:30", "10:45", "11:00"],
        ["good", "very good", "A", "A+", "R&B"],
        ["Iris.setosa", "Iris.virginica"],
    ],
)
def test_honest_names_stay_flat(load, classes):
    assert load(with_classes(classes)).hierarchy.children("") == tuple(sorted(classes))


def test_classes_without_a_tree_are_flat(load):
    data = load("x,c\n1,10\n2,2\n3,2.0")
    assert (data.y.tolist(), data.hierarchy.children("")) == ([10, 2, 2], (2, 10))
    assert "no class tree" in data.notes[0]


@pytest.mark.parametrize("labels", [("1", "4"), ("1.0", "4.00e+00"), ("oak", "tree"), ("oak", "4")])
def test_labels_match_ids_or_names(load, labels):
    data = load("x,c\n1,{}\n2,{}".format(*labels), TREE)
    assert (data.y.tolist(), data.y.dtype, len(data.hierarchy.nodes)) == ([1, 4], np.int64, 5)


def test_text_columns_are_nominal(load):
    data = load(MIXED)
    assert data.feature_names == ("x", "colour=blue", "colour=green", "colour=red", "ripe")
    assert_array_equal(data.X, [[1, 0, 0, 1, 1], [np.nan, 1, 0, 0, 0], [3, 0, 1, 0, 1]])
    assert load(MIXED, nominal="codes", ignore=["x"]).X.tolist() == [[2, 1], [0, 0], [1, 1]]


def test_ids_are_left_out(load):
    data = load(",id,code,x,c\n" + "".join(f"{i},{i},s{i},{i}.5,a/{i % 2}\n" for i in range(30)))
    assert data.feature_names == ("x",)
    assert data.notes[0].endswith("index of the rows: 'column 1'")
    assert data.notes[1].endswith("'id', 'code'")


@pytest.mark.parametrize(
    "text",
    [
        ",x,c\n0,5,a\n1,6,b\n0,7,a",
        "Unnamed: 0,x,c\n90,5,a\n3,6,b\n41,7,a",
        ",Unnamed: 0.1,Unnamed: 0,x,c\n0,0,2,5,a\n1,1,0,6,b\n2,0,1,7,a",
        '"x" "c"\n"1" 5 "a"\n"2" 6 "b"\n"3" 7 "a"',
        '"x" "c"\n"p" 5 "a"\n"q" 6 "b"\n"r \\"s\\"" 7 "a"',
        '"x","c"\n"Fiat 128",5,"a"\n"Valiant",6,"b"\n"Volvo",7,"a"',
        "x\tc\ng1\t5\ta\ng2\t6\tb\ng3\t7\ta",
    ],
)
def test_an_index_is_no_feature(load, text):
    data = load(text)
    assert (data.X.tolist(), data.y.tolist()) == ([[5], [6], [7]], ["a", "b", "a"])


@pytest.mark.parametrize(
    "text", ["3,0.5,1\n4,1.5,0\n5,2.5,1", "3 7 1\n4 8 0\n5 9 1", "3;;a|b\n4;1;b\n5;2;a"]
)
def test_a_table_without_a_header(load, text):
    data = load(text, target=None, labels=-1, header=False)
    assert (data.feature_names, data.X[:, 0].tolist()) == (("column 1", "column 2"), [3, 4, 5])
    with pytest.raises(InputError, match=r"line 1: .*option 'header'"):
        load(text, target=None, labels=-1)


@pytest.mark.parametrize(
    ("first", "header"), [("0,1,2", None), ("400.5,401.5,p", None), ("10,20,30", True)]
)
def test_a_header_may_hold_numbers(load, first, header):
    data = load(f"{first}\n3,4,1\n5,6,0", target=None, labels=-1, header=header)
    assert data.X.tolist() == [[3, 4], [5, 6]]


def test_a_category_called_na(load):
    text = "x,region,c\n-999.0,EU,a\n1,NA,b\n2,AS,{}"
    data = load(text.format("a"))
    assert data.feature_names == ("x", "region=AS", "region=EU", "region=?")
    assert_array_equal(data.X[:, 1:], [[0, 1, 0], [0, 0, 1], [1, 0, 0]])
    with pytest.raises(InputError, match=r"line 4: .*'missing'"):
        load(text.format("NA"))
    data = load(text.format("NA"), missing=["-999"], nominal="codes")
    assert_array_equal(data.X, [[np.nan, 1], [1, 2], [2, 0]])
    assert data.y.tolist() == ["a", "b", "NA"]


def test_a_txt_file_is_libsvm_or_a_table(tmp_path):
    path = tmp_path / "toy.txt"
    path.write_text("# rows\n1\n2 1:0.5")
    assert load_dataset(path).X.toarray().tolist() == [[0], [0.5]]
    path.write_text("x\ttime\tc\n0.5\t12:30:00\ta")
    assert load_dataset(path, target="c", ignore=["time"]).X.tolist() == [[0.5]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("toy.csv", "x,c\n1,猫\n2,狗"),
        ("toy.arff", "@relation r\n@attribute x real\n@attribute c {猫,狗}\n@data\n1,猫\n2,狗"),
    ],
)
def test_the_encoding_holds_for_the_tree_too(tmp_path, name, text):
    (tmp_path / name).write_text(text, "gbk")
    (tmp_path / "tree.csv").write_text("node,parent\n猫,动物\n狗,动物", "gbk")
    data = load_dataset(tmp_path / name, target="c", tree=tmp_path / "tree.csv", encoding="gbk")
    assert data.y.tolist() == ["猫", "狗"]


def test_parts_stack_by_column_name(tmp_path):
    (tmp_path / "toy-train.csv").write_text("x,z,c\n1,red,a")
    (tmp_path / "toy-test.tsv.gz").write_bytes(gzip.compress(b"c\tz\tx\nb\tblue\t2"))
    parts = [tmp_path / "toy-train.csv", tmp_path / "toy-test.tsv.gz"]
    data = load_dataset(parts, target="c")
    assert (data.name, data.X.tolist(), data.y.tolist()) == ("toy", [[1, 1], [2, 0]], ["a", "b"])
    parts[1].write_text("x,c\n1,a")
    with pytest.raises(InputError, match="only one of the two has 'z'"):
        load_dataset(parts, target="c")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,c\n1,a\n2,a\nlow,b", {}, "toy.csv, line 4: expected a number for 'x', found 'low'"),
        ("x,c\n1%,a\n2%,b", {}, "line 2: .*without a unit"),
        ("x,c\n1,a\n2,", {}, "line 3: the class is missing"),
        ("x,c\n1,a//b", {}, "line 2: expected a path"),
        ("x,c\n1,1\n2,9", {"tree": TREE}, "line 3: the label '9' is not a node"),
        ("x,c\n1,oaks", {"tree": TREE}, "did you mean 'oak'"),
        ("x,c\n1,other", {"tree": TREE}, "'other' is ambiguous.*'2', '3'"),
        ("x,c\n" + "".join(f"1,0.{i}1\n" for i in range(30)), {}, "expected classes"),
        ("x,c\n" + "".join(f"w{i // 2},a\n" for i in range(2002)), {}, "1,001 different"),
        ("t,c\n" + "".join(f"On day {i},a\n" for i in range(30)), {}, "only IDs.*'t'.*'text'"),
        ("0,1,c\n1,1,d\n1,0,c", {}, "option 'header'"),
        ("1,2\n3,4", {}, "lack a header"),
        ("c\na\nb", {}, "column of features"),
        (MIXED, {"target": None}, "option 'target'"),
        (MIXED, {"target": "color"}, "did you mean 'colour'"),
        (MIXED, {"ignore": ["id"]}, "unknown column 'id'"),
        (MIXED, {"ignore": ["c"]}, "cannot be ignored"),
        (MIXED, {"xml": "a.xml", "target": None}, "'xml' applies only to .arff"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_tables_are_refused(load, text, options, message):
    with pytest.raises(InputError, match=message):
        load(text, **options)
