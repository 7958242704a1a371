"""Loading ARFF against liac-arff alone and at ten times the size; and how soon limits refuse.

Each measurement has a process of its own, so that its peak memory is its own. Linux only.
Arguments name other catalog sets to load.
"""

import gzip
import re
import resource
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import arff
from scipy import sparse

from benchmarks.common import print_table, timed
from wrapfs import InputError, load_dataset
from wrapfs.data import catalog
from wrapfs.data.columns import MAX_COLUMNS
from wrapfs.data.hierarchy import MAX_DEPTH
from wrapfs.experiment.config import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.yaml_file import MAX_CHARACTERS
from wrapfs.text import BLOCK, MAX_BYTES, MAX_LINE

ADDRESS_SPACE = 2_000_000_000


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1e3


def measure(function: Callable[..., Any], *arguments: Any) -> tuple[float, float, Any]:
    """The best time, the memory that the first call adds at its peak, and the result."""
    before = megabytes("VmRSS")
    first, result = timed(function, *arguments, budget=1e-9)
    peak = megabytes("VmHWM") - before
    return min(first, timed(function, *arguments)[0]), peak, result


def ours(path: Path, xml: Path | None) -> bool:
    return sparse.issparse(load_dataset(path, xml=xml).X)


def liac(path: Path, is_sparse: bool) -> None:
    with path.open(encoding="utf-8") as file:
        arff.load(file, encode_nominal=True, return_type=arff.LOD if is_sparse else arff.DENSE)


def loading(name: str, folder: Path) -> list[str]:
    files = catalog.locate(catalog.entries()[name])
    path, xml = files[0], next((file for file in files if file.suffix == ".xml"), None)
    header, mark, rows = re.split(rb"(?im)^(@data\s*\n)", path.read_bytes(), maxsplit=1)
    (larger := folder / "larger.arff").write_bytes(header + mark + (rows + b"\n") * 10)
    seconds, peak, is_sparse = apart(measure, ours, path, xml)
    theirs, their_peak, _ = apart(measure, liac, path, is_sparse)
    more_seconds, more_peak, _ = apart(measure, ours, larger, xml)
    return [
        name,
        "sparse" if is_sparse else "dense",
        f"{seconds:.2f} s, {peak:.0f} MB",
        f"{theirs:.2f} s, {their_peak:.0f} MB",
        f"{seconds / theirs:.2f}x",
        f"{more_seconds:.1f} s, {more_peak:.0f} MB",
        f"{more_seconds / seconds:.1f}x, {more_peak / max(peak, 1):.1f}x",
    ]


def oversized() -> Iterator[tuple[str, str, bytes]]:
    """A file just past each limit, with what it tests and its name."""
    block, blocks, columns = bytes(BLOCK), MAX_BYTES // BLOCK + 1, range(MAX_COLUMNS + 1)
    yield "Decompressed size", "a.arff.gz", gzip.compress(block) * blocks
    packed = zlib.compress(block)
    variable = (15).to_bytes(4, "little") + len(packed).to_bytes(4, "little") + packed
    yield "Decompressed size", "a.mat", b"MATLAB 5.0".ljust(124) + b"\0\1IM" + variable * blocks
    yield "Line length", "a.arff", b"1" * (MAX_LINE + 1)
    yield "Columns", "a.arff", b"".join(b"@attribute a%d real\n" % i for i in columns)
    yield "Columns", "a.csv", b",".join(b"a%d" % i for i in columns) + b"\n1"
    yield "Columns", "a.svm", b"1 2000000000:1"
    start, deep = b"@attribute x real\n@attribute c ", b"/".join([b"a"] * (MAX_DEPTH + 1))
    yield "Tree depth", "a.arff", start + b"hierarchical " + deep + b"\n@data\n1,a"
    yield "XML entities", "a.xml", b'<!DOCTYPE labels [<!ENTITY e "p">]><labels>&e;</labels>'
    yield "Config size", "a.yaml", b"#" * (MAX_CHARACTERS + 1)
    levels = (f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(12))
    yield "Alias expansion", "a.yaml", ("a0: &a0 x\n" + "".join(levels)).encode()
    yield "Circle of extends", "a.yaml", b"extends: a.yaml"
    yield "Task count", "a.yaml", b"{datasets: emotions, methods: wrap, repeats: 1000000000}"


def refusal(path: Path) -> list[str]:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    started, message = time.perf_counter(), "NOT REFUSED"
    try:
        if path.suffix == ".yaml":
            make_plans([load_config(path)])
        elif path.suffix == ".xml":
            load_dataset("emotions", xml=path)
        else:
            load_dataset(path)
    except InputError as error:
        message = str(error).partition(": ")[2].replace(str(path.parent), ".")
    return [f"{time.perf_counter() - started:.1f} s", message[:70]]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        table = []
        for name in sys.argv[1:] or ("corel16k001", "delicious"):
            try:
                table.append(loading(name, Path(scratch)))
            except catalog.Unavailable:
                print(f"Skipping {name}, which is not at hand.")
        print_table(
            ["Data set", "Stored", "wrapfs", "liac-arff", "Time ratio", "10x the rows", "Growth"],
            table,
        )
        table = []
        for limit, name, content in oversized():
            (path := Path(scratch, name)).write_bytes(content)
            table.append([limit, path.name[1:], *apart(refusal, path)])
        print_table(["Limit", "File", "Refused in", "Message"], table)
