from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from wrapfs import load_results
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

ROWS = [["x", "z", "kind"], [1 / 3, 1.234, "oak"], [1e-300, 2, "oak"], [-7, 3, "élm; red"]]
X = [row[:2] for row in ROWS[1:]]
KINDS = [row[2] for row in ROWS[1:]]


@pytest.fixture
def book():
    return filled(Workbook(), ROWS)


def filled(book, rows, title=None):
    sheet = book.create_sheet(title) if title else book.active
    for row in rows:
        sheet.append(row)
    return book


@pytest.fixture
def load(tmp_path):
    def load(book, edits=None, **options):
        """`edits` changes the XML to what other programs write."""
        book.save(tmp_path / "saved.xlsx")
        with ZipFile(tmp_path / "saved.xlsx") as saved, ZipFile(tmp_path / "a.xlsx", "w") as copy:
            for name in saved.namelist():
                xml = saved.read(name).decode().replace("<v></v>", "<v />").replace("<v/>", "<v />")
                for old, new in (edits or {}).items():
                    xml = xml.replace(old, new)
                copy.writestr(name, xml)
        return load_dataset(tmp_path / "a.xlsx", **(options | {"target": "kind"}))

    return load


def test_titles_margins_and_formatted_cells_far_away(load):
    rows = [["Trees; a; b; c"], [], *([None, None, *row] for row in ROWS)]
    book = filled(Workbook(), rows)
    book.active.merge_cells("A1:E1")
    book.active["XFD9000"].font = Font(bold=True)
    book.active["Z40"] = " "
    data = load(book)
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (X, KINDS, ("x", "z"))


def test_stated_dimensions_are_not_trusted(load, book):
    assert load(book, {'ref="A1:C4"': 'ref="A1:C2"'}).X.tolist() == X


def test_several_sheets_need_a_choice(load, book):
    book.create_sheet("Empty")
    filled(book, ROWS[:2] + ROWS[3:], "2024")
    with pytest.raises(InputError, match=r"hold data: 'Sheet', '2024'.*'sheet'"):
        load(book)
    assert [len(load(book, sheet=sheet).y) for sheet in (1, "sheet", "3", 2024)] == [3, 3, 2, 2]
    with pytest.raises(InputError, match="unknown sheet 0; the workbook has: Sheet, Empty, 2024"):
        load(book, sheet=0)
    book["2024"].sheet_state = "hidden"
    assert load(book).X.tolist() == X


def test_a_formula_gives_its_stored_result_and_never_a_placeholder(load, book):
    book.active["B3"] = "=1+1"
    assert load(book, {"<v />": "<v>2</v>"}).X.tolist() == X
    for placeholder in ("<v />", "", "<v>0</v>"):
        with pytest.raises(InputError, match="cell B3: the formula has no stored result"):
            load(book, {"<v />": placeholder})
    assert load(book, {"<v />": "<v>0</v>", 'fullCalcOnLoad="1"': ""}).X[1, 1] == 0


def test_a_merged_value_holds_for_each_cell(load, book):
    book.active.merge_cells("C2:C3")
    book.active.merge_cells("A4:B4")
    data = load(book)
    assert (data.X.tolist(), data.y.tolist()) == ([*X[:2], [-7, -7]], KINDS)


def test_dates_are_days_and_booleans_are_no_and_yes(load):
    days = [datetime(2024, 1, day) for day in (1, 2, 3)]
    rows = zip(days, [True, False, True], KINDS, strict=True)
    data = load(filled(Workbook(), [["day", "wet", "kind"], *rows]))
    assert data.X[:, 0].tolist() == [19723, 19724, 19725]
    assert data.X[:, -1].tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("B6", "#DIV/0!", "row 6: expected a number for 'z'"),
        ("C6", None, "row 6: the class is missing"),
        ("AZ5", 7, "cell AZ5: expected nothing beside the table, found '7'"),
    ],
)
def test_a_fault_is_placed_as_the_sheet_shows_it(load, cell, value, message):
    book = filled(Workbook(), [["Two\nlines"], [], *ROWS])
    book.active[cell] = value
    with pytest.raises(InputError, match=message):
        load(book)


def test_trees_and_scores(load, book, tmp_path):
    tree = [["node", "parent"], ["oak", "wood"], [KINDS[2], "wood"]]
    filled(Workbook(), tree).save(tmp_path / "tree.xlsx")
    assert "wood" in load(book, tree=tmp_path / "tree.xlsx").hierarchy.nodes
    scores = [["dataset", "method", "metric", "value"], ["d", "m", "one_error", 0.125]]
    filled(Workbook(), scores).save(tmp_path / "scores.xlsx")
    assert load_results(tmp_path / "scores.xlsx").table("one_error").loc["d", "m"] == 0.125


def test_an_escaped_line_break_is_a_space(load, book):
    book.active["C2"] = "oak_x000D_"
    book.active["C4"] = "élm;_x000D_\nred"
    assert load(book).y.tolist() == KINDS


def test_formulas_and_merged_cells_are_found_under_any_prefix(load, book):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    edits = {"<worksheet ": f'<worksheet xmlns:s="{main}" ', "<mergeCell ": "<s:mergeCell  "}
    edits |= {"<c ": "<s:c ", "</c>": "</s:c>", "<f>": "<s:f>", "</f>": "</s:f>"}
    book.active.merge_cells("C2:C3")
    assert load(book, edits).y.tolist() == KINDS
    book.active["B3"] = "=1+1"
    with pytest.raises(InputError, match="cell B3: the formula has no stored result"):
        load(book, edits)


def test_a_row_for_each_feature(load):
    assert load(filled(Workbook(), zip(*ROWS, strict=True)), transposed=True).X.tolist() == X
