"""The arrays in NumPy's .npz file. Nothing is unpickled."""

import re
from pathlib import Path
from typing import IO, Any

from numpy.lib import format as npy

from wrapfs.data.formats.container import open_zip, reading, unpacked_size
from wrapfs.errors import InputError
from wrapfs.text import check_size, read_bytes

_SPARSE_ADVICE = "save sparse features and their labels together, with scipy.io.savemat"


def read_arrays(path: Path, wanted: str) -> dict[str, Any]:
    """Return each array: its value if its name matches `wanted`, else None."""
    with reading(path, "a NumPy .npz file"), open_zip(read_bytes(path)) as archive:
        check_size(path, unpacked_size(archive))
        members = {member.removesuffix(".npy"): member for member in archive.namelist()}
        arrays: dict[str, Any] = dict.fromkeys(members)
        if arrays.keys() >= {"format", "shape", "data"}:
            raise InputError(
                f"{path}: holds one sparse matrix, as scipy.sparse.save_npz writes it, and no "
                f"labels; {_SPARSE_ADVICE}"
            )
        for name, member in members.items():
            if re.fullmatch(wanted, name):
                with archive.open(member) as stream:
                    arrays[name] = _array(path, name, stream)
        return arrays


def _array(path: Path, name: str, stream: IO[bytes]) -> Any:
    try:
        array = npy.read_array(stream, allow_pickle=False)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise InputError(
            f"{path}: {name!r} holds Python objects, which are never unpickled; convert it with "
            f"astype(float) or astype(str), or {_SPARSE_ADVICE}"
        ) from None
    if stream.read(1):  # Only at its end is a member's checksum tested.
        raise ValueError(f"{name!r} is longer than its header says")
    if array.dtype.kind == "S":
        return array.astype(str)
    return array if array.dtype.kind in "biufU" else None
