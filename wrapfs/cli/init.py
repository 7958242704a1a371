"""`wrapfs init`."""

import json
import os
import shlex
from pathlib import Path
from typing import Any

import click

from wrapfs.cli.options import data_options
from wrapfs.cli.output import tell
from wrapfs.errors import InputError

_TEMPLATE = """\
# Paths are relative to this file. `wrapfs methods` lists every method.
datasets:
  - {dataset}
methods:
{methods}
folds: 5
repeats: 1
seed: 0
"""
_CLASSIFIERS = """\
  - wrap
  - br
  - mlknn
  - ridge
  # - {method: mlknn, name: mlknn-k5, params: {k: 5}}
  # - {class: sklearn.linear_model.LogisticRegression, grid: {C: [0.1, 1, 10]}}"""
_SELECTORS = """\
  - hifsot
  - fisher
  - mrmr
  - all-features
  # - {method: hifsot, name: hifsot-scaled, scaling: standard}
  # - {class: sklearn.feature_selection.SelectKBest, params: {k: all}}"""


@click.command()
@click.argument("data", default="emotions")
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    default="experiment.yaml",
    show_default=True,
    help="The config to write.",
)
@data_options
def init(data: str, out: Path, **reading: Any) -> None:
    """Write a config to start from.

    DATA is a data file or a catalog name, and emotions by default.
    """
    from wrapfs.data import catalog
    from wrapfs.data.load import load_dataset

    if out.exists():
        raise InputError(f"{out} already exists; choose another name with --out")
    methods = _SELECTORS if load_dataset(data, **reading).hierarchy else _CLASSIFIERS
    entry = {"name" if data in catalog.entries() else "path": data} | reading
    for key in ("path", "tree"):
        if entry.get(key):
            entry[key] = Path(os.path.relpath(entry[key], out.parent)).as_posix()
    pairs = (f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in entry.items() if v)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(
        _TEMPLATE.format(dataset="\n    ".join(pairs), methods=methods), encoding="utf-8"
    )
    tell(f"Wrote {out}. Run it with: wrapfs run {shlex.quote(str(out))}")
