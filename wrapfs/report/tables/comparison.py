"""The tables of `wrapfs compare`."""

from collections.abc import Iterator

import pandas as pd

from wrapfs.metrics import METRICS, POOLED_AVERAGE_PRECISION
from wrapfs.report.document import Block, Heading, Table, spread
from wrapfs.stats.published import LEADING_RIVAL, PER_NODE_SETS, VERDICTS


def comparison(cells: pd.DataFrame) -> Iterator[Block]:
    yield Heading("Against the published figures")
    yield (
        "Published figures are quoted from the papers; ? marks one that was hard to read. A cell "
        "is reproduced within twice its published deviation, and at least 0.01 (0.002 for Hamming "
        "loss). Multi-label scores follow the paper convention."
    )
    if cells["dataset"].isin(PER_NODE_SETS).any():
        yield (
            "Those of per-node selection are quoted from the result files of Hier-FS's authors, "
            "with the tree-induced error divided by a fold's rows. They are of one split into "
            "folds, so a cell is reproduced within 0.03 (0.08 for tree-induced error)."
        )
    for dataset, rows in cells.groupby("dataset", sort=False):
        yield cell_table(dataset, rows)
    yield totals(cells)


def rival_comparison(cells: pd.DataFrame) -> Iterator[Block]:
    yield Heading("Against the published figures for label hierarchies")
    yield (
        "The figures of c-hmcnn are quoted from its authors, and the other quoted ones from "
        "Wehrmann, Cerri and Barros, ICML 2018. All are on the data sets' own test parts."
    )
    yield rival_table(cells)


def rival_table(cells: pd.DataFrame) -> Table:
    """Set our methods and the quoted ones side by side, with our mean lead over the best known."""
    caveats = cells["caveat"].map(lambda caveat: f" ({caveat})" if caveat else "")
    cells = cells.assign(dataset=cells["dataset"] + caveats, quoted=cells["rival"] + " (quoted)")
    ours = cells.pivot_table("ours", "dataset", "method", sort=False)
    scores = ours.join(cells.pivot_table("mean", "dataset", "quoted", sort=False))
    rows = [[name, *map(_figure, row)] for name, row in scores.iterrows()]
    fair = cells[(cells["rival"] == LEADING_RIVAL) & (cells["caveat"] == "")]
    if len(fair):
        leads = fair.groupby("method")["lead"].mean().reindex(scores.columns)
        rows.append([f"Mean lead over {LEADING_RIVAL}", *(_figure(each, "+") for each in leads)])
    return Table.of_rows(POOLED_AVERAGE_PRECISION.heading, ["Data set", *scores.columns], rows)


def _figure(value: float, sign: str = "") -> str:
    return "-" if pd.isna(value) else f"{value:{sign}.3f}"


def cell_table(title: str, cells: pd.DataFrame) -> Table:
    several = cells["dataset"].nunique() > 1
    rows = []
    for cell in cells.itertuples():
        method = f"{cell.method} on {cell.dataset}" if several else cell.method
        metric = METRICS[cell.metric].heading
        if not pd.isna(cell.n_features):
            metric += f" at {cell.n_features}"
        quoted = spread(cell.mean, cell.std)
        if cell.uncertain:
            quoted += " ?"
        verdict = f"{cell.verdict} ({cell.caveat})" if cell.caveat else cell.verdict
        rows.append([method, metric, f"{cell.ours:.3f}", quoted, verdict])
    return Table.of_rows(title, ["Method", "Metric", "Ours", "Published (quoted)", "Verdict"], rows)


def totals(cells: pd.DataFrame) -> Table:
    fair = cells[cells["caveat"] == ""]
    parts = [*fair.groupby("method", sort=False), ("All", fair)]
    parts += [(f"Apart: {why}", rows) for why, rows in cells.groupby("caveat") if why]
    rows = [
        [name, len(some), *((some["verdict"] == v).sum() for v in VERDICTS)] for name, some in parts
    ]
    return Table.of_rows("Totals", ["Method", "Cells", *map(str.capitalize, VERDICTS)], rows)
