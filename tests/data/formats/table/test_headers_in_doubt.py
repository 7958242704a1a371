from pathlib import Path

import pandas as pd
import pytest

from wrapfs import InputError, load_dataset
from wrapfs.data.new_rows import read_new_rows


@pytest.mark.parametrize("mark", ";|,")
def test_a_label_file_of_one_column_may_list_tags_with_any_mark(project, mark):
    Path("x.csv").write_text("u,v\n1,2\n3,4\n5,6\n")
    Path("y.csv").write_text("t\na;b\na;c\nb;c\n".replace(";", mark))
    data = load_dataset("x.csv", label_file="y.csv", labels=["t"])
    assert data.y.tolist() == [[1, 1, 0], [1, 0, 1], [0, 1, 1]]


def test_wavelengths_are_a_header_and_a_large_first_row_is_not(project):
    Path("t.csv").write_text("400,410,420,tags\n.5,.2,.1,a;b\n.1,.3,.4,b\n")
    assert load_dataset("t.csv", labels=-1).feature_names == ("400", "410", "420")
    Path("t.csv").write_text("4,5,6,c\n.5,.2,.1,a;b\n.1,.3,.4,b\n")
    with pytest.raises(InputError, match="'header'"):
        load_dataset("t.csv", labels=-1)


@pytest.mark.parametrize("cell", ["7", "yes"])
def test_a_target_that_is_a_value_does_not_make_a_header(project, cell):
    Path("t.csv").write_text(f"0.5,2.5,{cell}\n0.1,3.5,0\n0.7,1.5,1\n")
    with pytest.raises(InputError, match=r"'header' to false .* and name 'column 3'"):
        load_dataset("t.csv", target=cell)


def test_a_name_used_twice_is_numbered(project):
    Path("t.data").write_text("mean,sd,mean,c\n1.5,2,3.5,a\n4.5,7,6.5,b\n")
    data = load_dataset("t.data", target="c")
    assert (data.feature_names, data.X[0].tolist()) == (("mean#1", "sd", "mean#2"), [1.5, 2, 3.5])
    assert "repeated-name" in [note.code for note in data.notes]
    with pytest.raises(InputError, match="as in 'mean#1'"):
        load_dataset("t.data", target="c", ignore=["mean"])


@pytest.mark.parametrize("samples", ["", ";s1;s2;s3;s4\n"])
@pytest.mark.parametrize("place", range(3))
def test_a_row_for_each_feature_must_be_stated(project, samples, place):
    rows = ["g1;0,5;1,234;2;7", "g2;4;3;NA;1,5"]
    rows.insert(place, "tissue;lung;skin;skin;lung")
    Path("t.csv").write_text(samples + "\n".join(rows))
    data = load_dataset("t.csv", target="tissue", transposed=True)
    assert (data.feature_names, data.X[1].tolist()) == (("g1", "g2"), [1.234, 3])
    assert data.y.tolist() == ["lung", "skin", "skin", "lung"]
    with pytest.raises(InputError, match="'transposed' to true"):
        load_dataset("t.csv", target="tissue")


@pytest.mark.parametrize("name", ["text", "Question text"])
@pytest.mark.parametrize(
    "texts", [["red sea", "hot sun"], ["", "a text, or\ttwo", 'the "sea"; no\nsun', "", "end", ""]]
)
def test_new_rows_may_be_one_column_of_text(project, name, texts):
    pd.DataFrame({name: ["red sea", "hot sun"], "tags": ["a;b", "b"]}).to_csv("t.csv", index=False)
    pd.DataFrame({name: texts}).to_csv("new.csv", index=False)
    data = load_dataset("t.csv", labels=["tags"], text=[name])
    assert list(read_new_rows(Path("new.csv"), data, {}).X.documents[name]) == texts


def test_a_label_file_of_one_column_keeps_its_empty_cells(project):
    Path("x.csv").write_text("u,v\n1,2\n3,4\n5,6\n")
    pd.DataFrame({"t": ["", "a;b", "b"]}).to_csv("y.csv", index=False)
    data = load_dataset("x.csv", label_file="y.csv", labels=["t"])
    assert data.y.tolist() == [[0, 0], [1, 1], [0, 1]]


@pytest.mark.parametrize("codes", [("250.1", "401.9", "V45.8"), ("1.2.3", "1.10.2", "2.0.1")])
def test_codes_that_are_nearly_numbers_are_pointed_to_their_option(project, codes):
    pd.DataFrame({"code": codes, "c": list("aba")}).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match="'categories'"):
        load_dataset("t.csv", target="c")
    assert load_dataset("t.csv", target="c", categories=["code"]).X.shape == (3, 3)


def test_a_month_before_its_year_is_a_date(project):
    Path("t.csv").write_text("month,c\n02/1970,a\n1/1971,b\n")
    assert load_dataset("t.csv", target="c").X.tolist() == [[31], [365]]
