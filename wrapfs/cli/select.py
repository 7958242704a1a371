"""`wrapfs select`."""

import warnings
from pathlib import Path
from typing import Any

import click

from wrapfs.cli.options import data_options
from wrapfs.cli.output import show, tell
from wrapfs.errors import InputError, unknown


@click.command()
@click.argument("data")
@click.option("--method", default="hifsot", show_default=True, help="The selector.")
@click.option(
    "-k",
    "--top",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="Features to keep.",
)
@click.option(
    "--scaling",
    type=click.Choice(["none", "minmax", "standard"]),
    default="none",
    show_default=True,
    help="HiFSOT and RFS depend on the features' units.",
)
@click.option("--out", type=click.Path(path_type=Path, dir_okay=False), help="Save as a CSV file.")
@data_options
def select(
    data: str, method: str, top: int, scaling: Any, out: Path | None, **reading: Any
) -> None:
    """Rank the features of DATA, a file or a catalog name, on all of its rows.

    To estimate how well the chosen features predict, use `wrapfs run`: it selects inside each
    training fold.
    """
    import pandas as pd

    from wrapfs.data.load import load_dataset
    from wrapfs.experiment.methods import METHODS
    from wrapfs.experiment.preprocessing import prepare
    from wrapfs.experiment.recipe import Recipe
    from wrapfs.experiment.selection import Selection
    from wrapfs.metrics import HIERARCHICAL
    from wrapfs.report.class_tree import draw_tree
    from wrapfs.results.files import to_csv, write_atomically

    selectors = [name for name, m in METHODS.items() if m.task == HIERARCHICAL and not m.reference]
    if method not in selectors:
        raise InputError(unknown("selector", method, selectors))
    if out and not out.parent.is_dir():
        raise InputError(f"{out}: there is no folder {out.parent}")
    if out and out.resolve() in {Path(path).resolve() for path in (data, reading["tree"] or data)}:
        raise InputError(f"{out} is an input file; choose another name with --out")
    dataset = load_dataset(data, **reading)
    if not dataset.hierarchy:
        raise InputError(f"{data} is multi-label data; the selectors need one class per row")
    for note in dataset.notes:
        tell(f"Note: {note}")
    X, _ = prepare(dataset.X, dataset.X[:1], scaling)
    with warnings.catch_warnings(record=True) as caught:
        selection = Selection(Recipe(method, method), 0, dataset.hierarchy, (min(top, X.shape[1]),))
        selector, order = selection.rank({}, X, dataset.y)
    for note in (*selector._fit_record().get("notes", ()), *(str(w.message) for w in caught)):
        tell(f"Note: {note}")

    chosen, names = order[:top], dataset.feature_names
    show(f"The top {len(chosen)} of the {len(names)} features of {dataset.name}, by {method}\n")
    show("\n".join(f"{rank:>4}  {names[j]}" for rank, j in enumerate(chosen, 1)))
    if lists := getattr(selector, "node_features_", None):
        captions = {
            node: ", ".join(names[j] for j in own[:3]) or "-" for node, own in lists.items()
        }
        show(f"\nEach node's own best features\n\n{draw_tree(dataset.hierarchy, captions)}")
    if out:
        columns = {"feature": [names[j] for j in chosen], "column": chosen}
        write_atomically(out, to_csv(pd.DataFrame({"rank": range(1, len(chosen) + 1), **columns})))
        tell(f"Saved in {out}")
