"""`wrapfs init`."""

import json
import os
from pathlib import Path

import click

from wrapfs.cli.output import tell
from wrapfs.errors import InputError

_TEMPLATE = """\
# Paths are relative to this file.
datasets:
  - {dataset}
methods:
  - wrap
  - br
  - mlknn
  - ridge
  # `wrapfs methods` lists the others. With other settings, or with a class of your own:
  # - {{method: mlknn, name: mlknn-k5, params: {{k: 5}}}}
  # - {{class: sklearn.linear_model.LogisticRegression, grid: {{C: [0.1, 1, 10]}}}}
folds: 5
repeats: 1
seed: 0
"""


@click.command()
@click.argument("data", default="emotions")
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    default="experiment.yaml",
    show_default=True,
    help="The config to write.",
)
def init(data: str, out: Path) -> None:
    """Write a config to start from.

    DATA is a data file or a catalog name, and emotions by default.
    """
    from wrapfs.data import catalog
    from wrapfs.data.load import load_dataset

    if out.exists():
        raise InputError(f"{out} already exists; choose another name with --out")
    load_dataset(data)
    if data not in catalog.entries():
        data = json.dumps(Path(os.path.relpath(data, out.parent)).as_posix(), ensure_ascii=False)
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(_TEMPLATE.format(dataset=data), encoding="utf-8")
    tell(f"Wrote {out}. Run it with: wrapfs run {out}")
