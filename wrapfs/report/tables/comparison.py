"""The tables of `wrapfs compare`."""

from collections.abc import Iterator

import pandas as pd

from wrapfs.metrics import METRICS
from wrapfs.report.document import Block, Heading, Table, spread
from wrapfs.stats.published import PER_NODE_SETS, VERDICTS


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
