"""The saved measurements, and the parts of the docs that are made from them."""

import json
import os
import platform
import re
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.common import Row
from scripts import pages
from wrapfs.report.document import Block, Table
from wrapfs.results.files import LIBRARIES, to_json

SAVED = Path(__file__).with_name("measured.json")


def save(case: str, rows: list[Row], modules: list[str]) -> None:
    """Replace one case's figures, so that a run that is stopped has lost none."""
    cases = _load() | {case: {"machine": _machine(), "rows": [row._asdict() for row in rows]}}
    order = sorted(cases, key=lambda name: modules.index(name.partition("/")[0]))
    SAVED.write_text(to_json({name: cases[name] for name in order}) + "\n", "utf-8")
    pages.update(parts())


def parts() -> pages.Parts:
    cases = _load().values()
    tables: dict[str, list[dict[str, str]]] = {}
    for row in (row for case in cases for row in case["rows"]):
        tables.setdefault(row["table"], []).append(row["cells"])
    machines = "; or ".join(dict.fromkeys(case["machine"] for case in cases))
    whole = [cells for cells in tables.get("speed", ()) if cells["What"] == "Whole experiment"]
    headline = " and ".join(
        "{Ratio} as fast on {Data} ({Quality})".format(**cells) for cells in whole
    )
    return {f"bench_{name}": partial(_table, rows) for name, rows in tables.items()} | {
        "bench_machine": lambda: [f"Measured on {machines}."],
        "bench_headline": lambda: [
            "Against a careful script of scikit-learn and scikit-multilearn-ng, which shares one "
            "precomputed kernel among the labels and uses the same cores, a whole experiment with "
            f"five baselines runs {headline}. AP is the mean average precision: ours, then the "
            "script's."
        ],
    }


def _table(rows: list[dict[str, str]]) -> Iterator[Block]:
    yield Table.of_rows("", list(rows[0]), (cells.values() for cells in rows))


def _load() -> dict[str, Any]:
    return json.loads(SAVED.read_text("utf-8")) if SAVED.exists() else {}


def _machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    described = cpuinfo.read_text() if cpuinfo.exists() else ""
    processor = (re.findall(r"model name\s*: (.*)", described) or [platform.machine()])[0]
    libraries = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return f"{os.cpu_count()} cores of {processor}, Python {platform.python_version()}, {libraries}"
