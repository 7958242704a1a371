"""`wrapfs select`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wrapfs.cli.options import data_options
from wrapfs.terminal import show, tell, tell_notes

if TYPE_CHECKING:
    from wrapfs.data.dataset import Dataset
    from wrapfs.experiment.methods.recipe import Recipe
    from wrapfs.protocols.ranking import Ranking


def _budget(written: object) -> int | str:
    from wrapfs.experiment.budgets import checked_budget

    with suppress(ValueError):
        written = int(str(written))
    return checked_budget(written)


@click.command()
@click.argument("data")
@click.option(
    "--method", help="A selector, or your own module.Class.  [default: hifsot; forward for labels]"
)
@click.option(
    "-k",
    "--top",
    type=_budget,
    metavar="N|P%",
    default=10,
    show_default=True,
    help="Features to keep: a number, or a percentage.",
)
@click.option(
    "--scaling",
    type=click.Choice(["none", "minmax", "standard"]),
    help="HiFSOT and RFS depend on the features' units.  "
    "[default: standard; minmax for labels or a sparse file; none for a catalog set of classes]",
)
@click.option("--out", type=click.Path(path_type=Path, dir_okay=False), help="Save as a CSV file.")
@data_options
def select(
    data: str, method: str | None, top: int | str, scaling: Any, out: Path | None, **reading: Any
) -> None:
    """Rank the features of DATA, a file or a catalog name, on all of its rows.

    To estimate how well the chosen features predict, use `wrapfs run`: it selects inside each
    training fold.
    """
    import pandas as pd

    from wrapfs.cli.one_fit import check_name, check_out, entrant_named, fitting
    from wrapfs.data import catalog
    from wrapfs.data.load import load_dataset
    from wrapfs.experiment.budgets import feature_counts
    from wrapfs.experiment.units import unit_free_scaling
    from wrapfs.protocols import PROTOCOLS
    from wrapfs.report.class_tree import draw_tree
    from wrapfs.results.files import to_csv, write_atomically

    protocols = [protocol for protocol in PROTOCOLS if protocol.selects_features]
    if method:
        check_name(method, protocols, "selector")
    check_out(out, (data, reading["tree"], reading["label_file"]))
    dataset = load_dataset(data, **reading)
    protocols = [protocol for protocol in protocols if protocol.data_kind == dataset._kind]
    method = method or protocols[0].control
    recipe = entrant_named(method, protocols, "selector").recipe
    (count,) = feature_counts([top], dataset.X.shape[1])
    tell_notes(dataset.notes)
    if scaling is None and recipe.scaling != "none":
        scaling = recipe.scaling
    if scaling is None and data not in catalog.entries():
        scaling = unit_free_scaling(dataset)
        done = "standardised" if scaling == "standard" else "min-max scaled"
        tell(f"Note: the features are {done}, so units do not decide; --scaling none keeps them")
    with fitting(method):
        ranking = _rank(recipe, dataset, scaling or "none", count)
    tell_notes(ranking.record.get("notes", ()))

    chosen = ranking.order[:count]
    names = dataset.feature_names
    show(f"The top {len(chosen)} of the {len(names)} features of {dataset.name}, by {method}\n")
    show("\n".join(f"{rank:>4}  {names[j]}" for rank, j in enumerate(chosen, 1)))
    lists = getattr(ranking.selector, "node_features_", None)
    if lists and dataset.hierarchy:
        captions = {
            node: ", ".join(names[j] for j in own[:3]) or "-" for node, own in lists.items()
        }
        show(f"\nEach node's own best features\n\n{draw_tree(dataset.hierarchy, captions)}")
    if out:
        columns = {"feature": [names[j] for j in chosen], "column": chosen}
        write_atomically(out, to_csv(pd.DataFrame({"rank": range(1, len(chosen) + 1), **columns})))
        tell(f"Saved in {out}")


def _rank(recipe: "Recipe", dataset: "Dataset", scaling: Any, top: int) -> "Ranking":
    from wrapfs.experiment.task import seed_generators
    from wrapfs.protocols.base import Setup
    from wrapfs.protocols.preprocessing import Preprocessing
    from wrapfs.protocols.ranking import rank_features

    X = Preprocessing(dataset.X, scaling).apply(dataset.X)
    budgets = (min(top, X.shape[1]),)
    setup = Setup(partial(recipe.build, 0), hierarchy=dataset.hierarchy, budgets=budgets)
    seed_generators(0)
    return rank_features(setup, {}, X, dataset.y)
