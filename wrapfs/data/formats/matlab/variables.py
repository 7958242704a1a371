"""The variables in a MATLAB file, which may be damaged. h5py reads version 7.3, SciPy the rest."""

import io
import re
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat, whosmat
from scipy.io.matlab import matfile_version

from wrapfs.data.formats.container import reading, require
from wrapfs.data.formats.matlab.elements import HEADER_BYTES, check_variables
from wrapfs.data.formats.matlab.npz import read_arrays
from wrapfs.errors import InputError
from wrapfs.text import read_bytes, unpacked

_OCTAVE_FORMATS = (b"# Created by Octave", b"\x89HDF")


def read_variables(path: Path, wanted: str) -> dict[str, Any]:
    """Return each variable: its numbers or texts if its name matches `wanted`, else None."""
    if unpacked(path).suffix.lower() in (".npy", ".npz"):
        return read_arrays(path, wanted)
    raw = read_bytes(path)
    if raw.startswith(_OCTAVE_FORMATS):
        raise InputError(
            f"{path}: Octave's text format and plain HDF5 are not read; load it in MATLAB or "
            "Octave and run save('new.mat', '-v7')"
        )
    with reading(path, "a MATLAB file"):
        if _is_version_7_3(raw):
            require(path, "h5py")
            from wrapfs.data.formats.matlab.hdf5 import parse_hdf5

            variables = parse_hdf5(path, raw, wanted)
        else:
            variables = _parse(path, raw, wanted)
        return {name: _usable(value) for name, value in variables.items()}


def _is_version_7_3(raw: bytes) -> bool:
    """Read the version at the end of the header, since its text may say 7.0."""
    return raw[:HEADER_BYTES].endswith((b"\0\2IM", b"\2\0MI"))


def _parse(path: Path, raw: bytes, wanted: str) -> dict[str, Any]:
    if len(raw) <= HEADER_BYTES:
        raise ValueError("it is too short to hold a variable")
    stream = io.BytesIO(raw)
    with warnings.catch_warnings(action="error", category=UserWarning):
        if matfile_version(stream)[0] == 0:  # version 4, which SciPy reads in plain Python
            names = {name: bool(re.fullmatch(wanted, name)) for name, *_ in whosmat(stream)}
        else:
            names = check_variables(path, raw, wanted)
        safe = [name for name in names if names[name]]
        # For a spmatrix, SciPy 1.15 would follow a sparse variable's indices before we check them.
        loaded = loadmat(stream, variable_names=safe, spmatrix=False)
    return {name: loaded.get(name) for name in names}


def _usable(value: Any) -> Any:
    """Return real numbers and texts as they are, a cell array of texts as texts, else None."""
    if sparse.issparse(value) and value.format == "csc":
        value.check_format(full_check=True)
        value = sparse.csc_matrix(value)
    if not hasattr(value, "dtype"):
        return None
    if value.dtype.kind == "O" and 1 in value.shape and all(map(_is_text, value.flat)):
        return np.array(["".join(cell) for cell in value.flat], dtype=str)
    return value if value.dtype.kind in "biufU" else None


def _is_text(cell: Any) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype.kind == "U" and cell.size <= 1
