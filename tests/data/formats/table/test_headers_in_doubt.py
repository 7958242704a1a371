from pathlib import Path

import pytest

from wrapfs import InputError, load_dataset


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
