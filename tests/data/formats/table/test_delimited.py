import numpy as np
import pytest

from wrapfs.data.formats.table.sheet import read_delimited
from wrapfs.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, columns=(), encoding="utf-8"):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        return read_delimited(tmp_path / "t.csv", columns)

    return read


@pytest.mark.parametrize("columns", [(), ("A",)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "a,b,é\n1.5,2,x\n1.234,-3,y\n",
        "a;b;é\r\n1,5;2;x\r\n1,234;-3;y",
        "a\tb\té\n1,5\t2\tx\n1,234\t-3\ty",
        "a  b é\n 1.5  2 x\n1.234 -3 y \n",
        '"a" "b" "é"\n1.5 2 "x"\n1.234 -3 "y"',
        "a b é\n1,5 2,0 x\n1,234 -3,0 y",
        "# a b é\n1.5 2 x\n1.234 -3 y",
        "A short title\na, b, é\n1.5, 2, x\n1.234, -3, y",
        "sep=:\na:b:é\n1.5:2:x\n1.234:-3:y",
        "Title\n\na,b,é\n1.5,2,x\n,,\n\n1.234,-3,y\n,,",
        "Title;;\n;;\na;b;é\n1.5;2;x\n1.234;-3;y",
        ",a,b,é,\n,15e-1,2,x,\n,1.2340,-3,y,",
        ' a , "b" ,é\n"1,5" , 2 ,"x" \n"1,234",-3, y ',
    ],
)
def test_spellings_of_one_table(read, text, encoding, columns):
    sheet = read(text, columns, encoding)
    assert (sheet.header, sheet.column("é")) == (("a", "b", "é"), ["x", "y"])
    assert (sheet.numbers("a").tolist(), sheet.numbers("b").tolist()) == ([1.5, 1.234], [2, -3])


@pytest.mark.parametrize("columns", [(), ("c",)])
@pytest.mark.parametrize("text", [",c\n0,x\n1,y", ";c\n0;x\n1;y", "Title,\n,c\n0,x\n1,y"])
def test_a_series_as_pandas_saves_it(read, text, columns):
    sheet = read(text, columns)
    assert (sheet.header, sheet.column("c")) == (("column 1", "c"), ["x", "y"])


def test_commas_between_numbers_still_part_values(read):
    assert read("my x,tags\n1,2 3\n4,5 6").column("tags") == ["2 3", "5 6"]


def test_rows_are_whole_across_the_blocks_that_pandas_reads(read):
    cells = [f"{'é' * (i % 700)} x{i}".strip() for i in range(3000)]
    sheet = read("a,b\n" + "".join(f"{i}.5,{cell}\n" for i, cell in enumerate(cells)))
    assert sheet.column("b") == cells
    assert sheet.numbers("a").tolist() == [i + 0.5 for i in range(3000)]


def test_a_short_row_far_down_is_found(read):
    with pytest.raises(InputError, match=r"line 72: expected 2 values"):
        read("a,b\n" + "0.5,1\n" * 70 + "2\n")


def test_lines_count_titles_blanks_and_quoted_breaks(read):
    sheet = read('sep=,\nTitle\na,b\n\n1,"x\ny"\n2,z')
    assert (sheet.lines, sheet.titles, sheet.column("b")) == ([5, 7], 1, ["x\ny", "z"])


@pytest.mark.parametrize("mark", ".,")
def test_numbers_are_exact_and_their_spelling_is_kept(read, mark):
    rng = np.random.default_rng(0)
    values = rng.normal(size=300) * 10.0 ** rng.integers(-30, 30, 300)
    cells = [f"{value:.18e}".replace(".", mark) for value in values]
    sheet = read("a;b\n" + "".join(f"{cell};007\n" for cell in cells))
    assert sheet.numbers("a").tobytes() == values.tobytes()
    assert (sheet.column("a"), set(sheet.column("b"))) == (cells, {"007"})


@pytest.mark.parametrize("cell", ["low", "inf", "True", "1.234", "1e999"])
def test_a_bad_number_far_down_is_found(read, cell):
    sheet = read("a;b\n" + "0,5;1\n" * 70 + f"{cell};Null\n")
    assert np.isnan(sheet.numbers("b")[-1])
    with pytest.raises(InputError, match=f"line 72: .*'{cell}'"):
        sheet.numbers("a")


def test_another_column_settles_the_decimal_mark(read):
    assert read("a;b\n1,234;0,5").numbers("a").tolist() == [1.234]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found nothing"),
        ("a,b\n1,2\n3", "line 3: expected 2 values.*found 1"),
        ("a,b\n1,2,3\n4,5,6", "line 2: expected 2 values.*found 3"),
        ("a,a\n1,2", "'a' repeated"),
        ("a,b\n1,2\na,b", "line 3: .*header again"),
        ('a,b\n1,"x\n2,y', "line 2: a quote"),
        ("a;b\n1,234;1", "line 2: .*'1,234'.*ambiguous"),
        ("a;b\n1.234;1", "ambiguous"),
        ("a;b\n1.234;0,5", "ambiguous"),
        ('a,b\n0.5,1\n"1,234",1', "line 3: .*ambiguous"),
        ('a,b\n"1,234.5",1', "thousands separators"),
        ("a,b\n1e999,1", "finite"),
        ("a,b\n1_0,1", "found '1_0'"),
    ],
)
def test_bad_tables_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text).numbers("a")
