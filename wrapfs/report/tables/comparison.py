"""The tables of `wrapfs compare`."""

from collections.abc import Iterator

import pandas as pd

from wrapfs.metrics import METRICS
from wrapfs.report.document import Block, Heading, Table, spread
from wrapfs.stats.published import LEADING_RIVAL, PER_NODE_SETS, VERDICTS

_PAPERS = {
    "capml-2025": "Lv and others, NeurIPS 2025, Tables 2 and 3",
    "camel-2019": "a third party's copy of those of Feng, An and He, AAAI 2019",
    "schirn-2026": "a third party's summary of a paper at CVPR 2026, and are unverified",
}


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
    on_hierarchies = cells["paper"] == ""
    if on_hierarchies.any():
        yield Heading("Against the published figures for label hierarchies")
        yield (
            "The figures of c-hmcnn are quoted from its authors, and the other quoted ones from "
            "Wehrmann, Cerri and Barros, ICML 2018. All are on the data sets' own test parts."
        )
        yield rival_table(cells[on_hierarchies])
    for paper, own in cells[~on_hierarchies].groupby("paper", sort=False):
        yield Heading(f"Against the published figures for imperfect labels ({paper})")
        yield f"The figures are quoted from {_PAPERS[paper]}. Ours follow the standard convention."
        yield from (rival_table(rows) for _, rows in own.groupby("metric", sort=False))
        if len(same := own[own["method"] == own["rival"]]):
            yield same_method_table(same)


def rival_table(cells: pd.DataFrame) -> Table:
    """Set our methods and the quoted ones side by side, with our mean lead over the best known.

    The cells are of one metric, and either of label hierarchies or of one paper.
    """
    cells = cells.assign(dataset=_with_caveats(cells), quoted=cells["rival"] + " (quoted)")
    ours = cells.pivot_table("ours", "dataset", "method", sort=False)
    scores = ours.join(cells.pivot_table("mean", "dataset", "quoted", sort=False))
    rows = [[name, *map(_figure, row)] for name, row in scores.iterrows()]
    fair = cells[cells["caveat"] == ""]
    best = "the best quoted"
    if (cells["paper"] == "").all():
        best = LEADING_RIVAL
        fair = fair[fair["rival"] == best]
    if len(fair):
        leads = fair.groupby(["method", "dataset"])["lead"].min().groupby("method").mean()
        figures = (_figure(each, "+") for each in leads.reindex(scores.columns))
        rows.append([f"Mean lead over {best}", *figures])
    heading = METRICS[cells["metric"].iloc[0]].heading
    return Table.of_rows(heading, ["Data set", *scores.columns], rows)


def same_method_table(cells: pd.DataFrame) -> Table:
    """Hold our run of a method against the figure that is quoted for the same method."""
    rows = [
        [
            f"{cell.method} on {cell.dataset}",
            METRICS[cell.metric].heading,
            _figure(cell.ours),
            spread(cell.mean, cell.std),
            "-" if pd.isna(cell.std) else "yes" if abs(cell.lead) <= cell.std else "no",
        ]
        for cell in cells.assign(dataset=_with_caveats(cells)).itertuples()
    ]
    header = ["Method", "Metric", "Ours", "Published (quoted)", "Within one std"]
    return Table.of_rows("The same method, run and quoted", header, rows)


def _with_caveats(cells: pd.DataFrame) -> pd.Series:
    return cells["dataset"] + cells["caveat"].map(lambda caveat: f" ({caveat})" if caveat else "")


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
