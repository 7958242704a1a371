"""pandas reads a large table in pieces, and only some rows show us its decimal mark."""

import numpy as np
import pytest

from wrapfs.data.formats.table.sheet import read_delimited
from wrapfs.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(last, **options):
        rows = ["u,v,w" + "," * 1000, *["0.5,007,é" + "," * 1000] * 1500, last + "," * 1000]
        (tmp_path / "t.csv").write_text("\n".join(rows), "utf-8")
        return read_delimited(tmp_path / "t.csv", **options)

    return read


def test_a_late_word_keeps_the_spelling_of_the_numbers_above_it(read):
    sheet = read("1.5,x,NA")
    assert (sheet.column("v")[-2:], sheet.column("w")[-2:]) == (["007", "x"], ["é", "NA"])
    with pytest.raises(InputError, match="line 1502: expected a number for 'v', found 'x'"):
        sheet.numbers("v")


def test_late_gaps_in_any_spelling(read):
    sheet = read("Null,-999.0,a", missing=["Null", "-999"])
    np.testing.assert_equal(sheet.numbers("u")[-2:], [0.5, np.nan])
    np.testing.assert_equal(sheet.numbers("v")[-2:], [7, np.nan])
