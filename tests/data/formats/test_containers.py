"""What all binary files share: a missing library, the limits, and damage."""

import random
import sys
from contextlib import suppress

import h5py
import numpy as np
import pandas as pd
import pytest
from pyarrow import Table, parquet
from scipy.io import savemat

from tests.data.formats.matlab.test_layouts import X, Y, save_7_3
from wrapfs import text
from wrapfs.data.formats.table import parquet as parquet_reader
from wrapfs.data.formats.table import workbook
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

TABLE = pd.DataFrame(np.column_stack([X, Y]), columns=list("xzabc"))
WRITERS = {
    "a.mat": lambda path: savemat(path, {"X": X, "Y": Y}, do_compression=True),
    "a.npz": lambda path: np.savez(path, X=X, Y=Y),
    "a.xlsx": lambda path: TABLE.to_excel(path, index=False, engine="openpyxl"),
    "a.parquet": lambda path: parquet.write_table(
        Table.from_pandas(TABLE), path, write_page_checksum=True
    ),
}


@pytest.mark.parametrize(
    ("name", "library"), [("a.mat", "h5py"), ("a.xlsx", "openpyxl"), ("a.parquet", "pyarrow")]
)
def test_a_missing_library_is_named(tmp_path, monkeypatch, name, library):
    (tmp_path / name).write_bytes(b"MATLAB 7.0".ljust(124) + b"\0\2IM")
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=rf"needs {library}.*pip install '\.\[formats\]'$"):
        load_dataset(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "module", "limit"),
    [
        ("a.xlsx", workbook, "MAX_WORKBOOK_BYTES"),
        ("a.parquet", parquet_reader, "MAX_PARQUET_VALUES"),
    ],
)
def test_a_table_is_refused_by_its_metadata(tmp_path, monkeypatch, name, module, limit):
    """Its first contents are spoiled, so unpacking them would give another message."""
    path = tmp_path / name
    WRITERS[name](path)
    raw = path.read_bytes()
    end = len(raw) // 2 if name == "a.xlsx" else 200
    path.write_bytes(raw[:4].ljust(end, b"\0") + raw[end:])
    monkeypatch.setattr(module, limit, 24)
    with pytest.raises(InputError, match="at most 24 "):
        load_dataset(path, labels=-3)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_repeated_text_counts_each_time(tmp_path, monkeypatch, name):
    table = pd.DataFrame({"x": ["a" * 1000] * 100, "y": 1})
    write = table.to_excel if name == "a.xlsx" else table.to_parquet
    write(tmp_path / name)
    monkeypatch.setattr(text, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="at most 50,000 bytes"):
        load_dataset(tmp_path / name, labels=-1)


def test_version_7_3_is_refused_by_its_stated_shapes(tmp_path):
    path = save_7_3(tmp_path / "a.mat", {"Y": Y})
    with h5py.File(path, "r+") as file:
        huge = file.create_dataset("X", (10**6, 10**6), float, chunks=(100, 100))
        huge.attrs["MATLAB_class"] = np.bytes_("double")
    with pytest.raises(InputError, match="at most 2,000,000,000 bytes"):
        load_dataset(path)


def test_npz_is_refused_by_its_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "MAX_BYTES", 1000)
    np.savez_compressed(tmp_path / "a.npz", never_read=np.zeros(200))
    with pytest.raises(InputError, match="at most 1,000 bytes"):
        load_dataset(tmp_path / "a.npz")


def damaged(raw, count):
    generator = random.Random(0)
    for _ in range(count):
        i = generator.randrange(len(raw))
        yield raw[:i]
        yield raw[:i] + generator.randbytes(1) + raw[i + 1 :]


@pytest.mark.parametrize("name", WRITERS)
def test_a_damaged_copy_gives_the_same_data_or_a_clean_error(tmp_path, name):
    path = tmp_path / name
    WRITERS[name](path)
    options = {} if path.suffix in (".mat", ".npz") else {"labels": -3}
    whole = load_dataset(path, **options)
    for copy in damaged(path.read_bytes(), 60):
        path.write_bytes(copy)
        try:
            data = load_dataset(path, **options)
        except InputError as error:
            assert str(error).startswith(str(path))
        else:
            assert (data.X.tolist(), data.y.tolist()) == (whole.X.tolist(), Y.tolist())


def test_a_damaged_copy_of_version_7_3_gives_data_or_a_clean_error(tmp_path):
    """Its directory has no checksums."""
    path = save_7_3(tmp_path / "a.mat", {"X": X, "Y": Y})
    for copy in damaged(path.read_bytes(), 60):
        path.write_bytes(copy)
        with suppress(InputError):
            data = load_dataset(path)
            assert data.X.shape == (len(data.y), len(data.feature_names))
