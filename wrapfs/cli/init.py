"""`wrapfs init`."""

import json
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from wrapfs.cli.force import force_option
from wrapfs.cli.options import data_options, data_source
from wrapfs.doubts import Remedy, as_argument
from wrapfs.terminal import tell, tell_notes

_TEMPLATE = """\
# Paths are relative to this file. `wrapfs methods` lists every method.
datasets:
  - {dataset}
methods:
{methods}
folds: {folds}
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
  # - {class: sklearn.feature_selection.SelectKBest, params: {k: all}}"""


@click.command()
@click.argument("data", metavar="[DATA]...", nargs=-1)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    default="experiment.yaml",
    show_default=True,
    help="The config to write.",
)
@click.option(
    "--own-split", is_flag=True, help="Train on the first part and test on the second: no folds."
)
@force_option
@data_options
def init(data: tuple[str, ...], out: Path, own_split: bool, force: bool, **reading: Any) -> None:
    """Write a config to start from.

    DATA is a catalog name, a file, or parts to stack; emotions by default.
    """
    from wrapfs.data.formats.origins import in_split_order
    from wrapfs.data.load import load_dataset
    from wrapfs.data.target import CLASSES
    from wrapfs.experiment.resampling.cross_validation import CrossValidation
    from wrapfs.experiment.resampling.given import OwnSplit
    from wrapfs.results.writer import OutFile

    source = data_source(data or ("emotions",))
    if own_split and not isinstance(source, str):
        source = tuple(in_split_order(source, reading))
    dataset = load_dataset(source, **reading)
    config = OutFile(out, f"init {source}", force)  # one for other data is not its to replace
    comments = []
    while dataset._doubts:  # Settling one doubt may settle others.
        doubt = dataset._doubts[0]
        safest, *others = doubt.remedies
        reading[safest.key] = safest.value
        tell(f"Note: {doubt.note}. The config says {safest.as_config_line()}; check that.")
        heading = f"{doubt.note}, so {safest.key!r} is set."
        comments += _comments(f"{heading} Or instead:" if others else heading, others)
        dataset = load_dataset(source, **reading)
    n_folds = min(5, max(2, len(dataset.y) // 2))
    if dataset.groups is not None:
        n_folds = min(n_folds, max(2, len(set(dataset.groups))))
    resampling = OwnSplit() if own_split else CrossValidation(folds=n_folds)
    split_doubts = resampling.doubts(dataset)
    for doubt in split_doubts:
        tell(f"Note: {doubt.note}. A run stops until you settle that in the config.")
        comments += _comments(f"{doubt.note}. A run stops without this:", doubt.remedies)
    if not split_doubts:
        resampling.splits(dataset)  # This refuses the data if the run would.
    tell_notes(dataset.notes)
    if dataset.n_train and not own_split:
        tell("Note: the parts are cross-validated together; --own-split tests on the last")
    entry = _entry(source, reading | {"own_split": own_split or None}, out.parent)
    entry = "\n    ".join([entry, *comments])
    methods = _SELECTORS if dataset.target.kind == CLASSES else _CLASSIFIERS
    config.write(_TEMPLATE.format(dataset=entry, methods=methods, folds=n_folds))
    tell(f"Wrote {out}. Run it with: wrapfs run {as_argument(str(out))}")


def _comments(heading: str, remedies: Iterable[Remedy]) -> list[str]:
    lines = [f"{remedy.as_config_line()}  # {remedy.when}" for remedy in remedies]
    return [f"# {line}" for line in [*textwrap.wrap(heading, 94), *lines]]


def _entry(source: str | tuple[str, ...], options: dict[str, Any], folder: Path) -> str:
    """Write the data set's keys as YAML, without defaults, with paths relative to `folder`."""
    from wrapfs.data import catalog
    from wrapfs.experiment.config.schema import FILE_OPTIONS
    from wrapfs.results.files import portable_path

    def relative(path: str) -> str:
        return portable_path(Path(path), folder.resolve())

    entry: dict[str, Any] = {"name": source}
    if source not in catalog.entries():
        entry = {"path": relative(source) if isinstance(source, str) else [*map(relative, source)]}
    for key, value in options.items():
        if value not in (None, []) and (key, value) != ("nominal", "onehot"):
            entry[key] = relative(value) if key in FILE_OPTIONS else value
    return "\n    ".join(f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in entry.items())
