"""Dates, numeric codes and rare labels, in files, frames and new rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from wrapfs import Dataset, InputError, load_dataset
from wrapfs.data.dates import holds_written_dates, read_dates
from wrapfs.data.new_rows import read_new_rows

FEBRUARY_1 = 19754  # of 2024, in days since 1970
Y = np.array([[1, 0, 0], [0, 1, 0], [1, 1, 1], [1, 0, 0]])
WARDS = [7, -1, 7, 0]


def saved(path, **columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        ("2024-02-01", "2024-02-13", 12),
        ("2024/2/1", "2024.02.13", 12),
        ("2024-02", "2024-03", 29),
        ("2024-02-01T01:00:00+01:00", "2024-02-13 12:00:00.000Z", 12.5),
        ("01/02/2024", "13/02/2024 06:00", 12.25),
        ("2/1/24", "2/13/24 6:00 PM", 12.75),
        ("01.02.2024", "02.02.2024", 1),
        ("01-Feb-24", "13FEB2024", 12),
        ("1 February 2024", "Feb. 13, 2024", 12),
    ],
)
def test_dates_become_days(tmp_path, first, second, days):
    cells = [first, second, None]
    path = saved(tmp_path / "a.csv", day=cells, y=[0, 1, 1])
    frame = pd.DataFrame({"day": cells})
    for data in (load_dataset(path, labels=["y"]), Dataset(frame, Y[:3])):
        np.testing.assert_array_equal(data.X[:, 0], [FEBRUARY_1, FEBRUARY_1 + days, np.nan])
        assert data.columns[0].type == "date"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "day or the month; write dates as 2024-02-01"),
        (["13/02/2024", "02/13/2024"], "expected a date"),
        (["2024-02-01", "2024-02-02", "soon"], "found 'soon'"),
        (["13/02/55"], "century"),
    ],
)
def test_dates_are_not_guessed(cells, message):
    with pytest.raises(InputError, match=message):
        Dataset(pd.DataFrame({"day": cells}), Y[: len(cells)])
    assert Dataset(pd.DataFrame({"day": cells}), Y[: len(cells)], categories=["day"]).categories


def test_codes_that_name_no_day_are_no_dates():
    assert not holds_written_dates(["20-45-77", "40-11-62", "10-11-12"])
    assert not holds_written_dates(["2018-19", "2019-20", "Room 2024"])
    assert not holds_written_dates(["Mark 2020", "Junior 2021"])
    assert np.isnan(read_dates("day", [None, ""]).days).all()


def test_typed_dates_become_days(tmp_path):
    days = pd.to_datetime(["2024-02-01", "2024-02-03", None, "2024-02-02"])
    expected = FEBRUARY_1 + np.array([0, 2, np.nan, 1])
    for typed in (days, days.tz_localize("UTC"), days.date, days.to_period("D")):
        np.testing.assert_array_equal(Dataset(pd.DataFrame({"day": typed}), Y).X[:, 0], expected)
    frame = pd.DataFrame({"day": days, "y": Y[:, 0]})
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx", index=False)
    (tmp_path / "a.arff").write_text(
        '@relation a\n@attribute day date "MM/dd/yyyy"\n@attribute y {0,1}\n@data\n'
        "02/01/2024,1\n02/03/2024,0\n?,1\n02/02/2024,1\n"
    )
    for path in tmp_path.glob("a.*"):
        np.testing.assert_array_equal(load_dataset(path, labels=["y"]).X[:, 0], expected)


def test_a_date_that_only_orders_the_rows_is_an_id():
    rng = np.random.RandomState(0)
    irregular = pd.to_datetime(rng.randint(10**9, size=60), unit="s")
    frame = pd.DataFrame(
        {
            "saved": irregular.sort_values(),
            "hourly": rng.permutation(pd.date_range("2024-01-01", periods=60, freq="h")),
            "born": irregular,
        }
    )
    y = np.repeat(["a", "b"], 30)
    assert Dataset(frame, y).feature_names == ("born",)
    assert Dataset(frame, y, keep=["saved"]).feature_names == ("saved", "born")


def test_new_rows_take_the_codes_and_the_order_of_dates_from_training(tmp_path):
    days = ["02/13/2024"] * 4
    train = saved(tmp_path / "train.csv", ward=WARDS, day=days, y=Y[:, 0])
    data = load_dataset(train, labels=["y"], categories=["ward"])
    new = saved(tmp_path / "new.csv", ward=[7.0, 0.0], day=["02/01/2024"] * 2)
    rows = read_new_rows(new, data, {})
    assert rows.X.tolist() == [[0, 0, 1, FEBRUARY_1], [0, 1, 0, FEBRUARY_1]]


def test_every_format_takes_categories_and_min_label_rows(tmp_path):
    X = np.column_stack([WARDS, [0.5, 1, 2, 3]])
    frame = pd.DataFrame(np.hstack([X, Y]), columns=["f1", "f2", "a", "b", "c"])
    frame.to_csv(tmp_path / "a.csv", index=False)
    np.savez(tmp_path / "a.npz", X=X, Y=Y)
    dump_svmlight_file(X, Y, str(tmp_path / "a.svm"), multilabel=True, zero_based=False)
    header = "".join(f"@attribute {name} numeric\n" for name in frame)
    rows = (
        "{" + ",".join(f"{j} {v}" for j, v in enumerate(row) if v) + "}" for row in frame.values
    )
    (tmp_path / "a.arff").write_text(f"@relation 'a: -C -3'\n{header}@data\n" + "\n".join(rows))
    options = {"categories": ["f1"], "min_label_rows": 2}
    sets = [load_dataset(tmp_path / f"a.{suffix}", **options) for suffix in ("npz", "svm", "arff")]
    sets.append(load_dataset(tmp_path / "a.csv", labels=-3, **options))
    sets += [Dataset(each, Y, **options) for each in (X, sparse.csr_matrix(X), frame[["f1", "f2"]])]
    expected = [[0, 0, 1, 0.5], [1, 0, 0, 1], [0, 0, 1, 2], [0, 1, 0, 3]]
    for data in sets:
        assert data.feature_names == ("f1=-1", "f1=0", "f1=7", "f2")
        assert sparse.csr_matrix(data.X).toarray().tolist() == expected
        np.testing.assert_array_equal(data.y, Y[:, :2])
        assert [note.code for note in data.notes].count("rare-label-left-out") == 1
    np.savez(tmp_path / "new.npz", X=X)
    assert read_new_rows(tmp_path / "new.npz", sets[0], {}).X.tolist() == expected


@pytest.mark.parametrize(
    ("y", "fewest", "message"),
    [(Y, 4, "no label has more than 3"), (Y, 0, "1 or more"), (list("aabb"), 2, "multi-label")],
)
def test_min_label_rows_must_fit_the_data(y, fewest, message):
    with pytest.raises(InputError, match=message):
        Dataset(np.eye(4), y, min_label_rows=fewest)


def test_the_command_line_takes_categories_and_min_label_rows(tmp_path, cli):
    path = saved(tmp_path / "a.csv", ward=WARDS, a=Y[:, 0], c=Y[:, 2])
    options = ["--labels", "a,c", "--categories", "ward", "--min-label-rows", 2]
    shown = cli("datasets", "info", path, *options).output
    assert "3 once one-hot encoded" in shown
    assert "fewer than 2 rows are left out: 'c'" in shown
