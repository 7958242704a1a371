"""Fill the generated parts of the docs from the committed results, and save the papers' tests.

Each part comes from the function of its name here.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from scripts import choosing, choosing_trees, pages
from scripts.pages import RESULTS, STUDIES, pool
from wrapfs import shipped
from wrapfs.experiment.methods.builtin import METHODS
from wrapfs.metrics import METRICS, MULTILABEL_METRICS
from wrapfs.protocols import protocol_for_metric
from wrapfs.report import statistics
from wrapfs.report.ablation import Ablation, record_table
from wrapfs.report.comparison import cell_table, totals
from wrapfs.report.document import Block, Cell, Table, score_cells
from wrapfs.report.plain import as_markdown
from wrapfs.results.metric_table import metric_tables
from wrapfs.results.pool import Pool, gather
from wrapfs.stats import published
from wrapfs.stats.analysis import Analysis, analyse
from wrapfs.stats.paired import tally

FIVE = list(METRICS)[:5]
TABLE_3 = ["cal500", "emotions", "birds", "medical", "langlog", "enron", "scene", "yeast"]
TABLE_4 = ["slashdot", "corel5k", "bibtex", "corel16k001", "delicious", "tmc2007-500"]
_NOT_IN_THE_PAPERS = ["arts", "health", "education", "business", "computers", "flags", "genbase"]
_PUBLISHED = ["rakel-as-published", "mlknn-as-published"]
_CORRECT = ["rakel", "mlknn"]
_LINEAR = ["wrap", "br", "lift", "ecc", "mlsf"]
_KERNEL = ["wrap-kernel", "br-kernel", "lift-kernel", "ecc", "mlsf"]
_TREE_METRICS = ["accuracy", "hierarchical_f1", "tree_induced_error"]
GROUPS = {
    "wrap-as-published": (_LINEAR + _PUBLISHED, "paper", FIVE),
    "wrap-correct": (_LINEAR + _CORRECT, "standard", FIVE),
    "wrap-kernel-as-published": (_KERNEL + _PUBLISHED, "paper", FIVE),
    "wrap-kernel-correct": (_KERNEL + _CORRECT, "standard", FIVE),
    "hifsot": (["hifsot", "fisher", "relief", "mrmr", "rfs"], "standard", _TREE_METRICS),
}


def analyses(
    methods: list[str], convention: str, metrics: list[str], datasets: list[str] | None = None
) -> list[Analysis]:
    """With the first method as the control, on the data sets that all of them were run on."""
    scores = pool().scores.query(f"dataset not in {_NOT_IN_THE_PAPERS}")
    chosen = Pool(scores[scores["dataset"].isin(datasets)] if datasets else scores, {})
    protocol = protocol_for_metric(metrics[0]).name
    tables = metric_tables(chosen, metrics, methods, convention, protocol=protocol)
    return [analyse(table, methods[0]) for table in tables]


def _place(analysis: Analysis) -> list[str]:
    ranks = analysis.ranks.values()
    own = analysis.ranks[analysis.control]
    place = f"{1 + sum(other < own for other in ranks)} of {len(ranks)}"
    return [analysis.table.metric.title, place, f"{own:.2f}"]


def standing(results: list[Analysis], title: str) -> Table:
    header = ["Metric", "Place", "Mean rank", "First", "Friedman p", "Better than", "Worse than"]
    rows = []
    for a in results:
        p = f"{a.friedman.p:.2g}" if a.friedman else "-"
        differing = (", ".join(a.differing(worse)) or "-" for worse in (True, False))
        rows.append([*_place(a), next(iter(a.ranks)), p, *differing])
    return Table.of_rows(f"{title}, on {len(results[0].datasets)} data sets:", header, rows)


def _compared() -> pd.DataFrame:
    """Without Hier-FS's cells, which docs/choosing.md has."""
    every = published.compare(pool())
    return every[~every["dataset"].isin(published.PER_NODE_SETS)]


def cells() -> Iterator[Block]:
    compared = _compared()
    larger = compared["n_features"].isna() & ~compared["dataset"].isin(TABLE_3)
    yield replace(totals(compared[~larger]), title="WRAP's Table 3, and HiFSOT's tables:")
    yield replace(totals(compared[larger]), title="WRAP's Table 4, the large sets:")


def short_cells() -> Iterator[Block]:
    yield cell_table("", _compared().query("verdict == 'short'"))


def _both_ways(control: str) -> Iterator[Block]:
    yield standing(analyses(*GROUPS[f"{control}-as-published"]), "As published, paper convention")
    yield standing(
        analyses(*GROUPS[f"{control}-correct"]), "Correct baselines, standard convention"
    )


def linear() -> Iterator[Block]:
    yield from _both_ways("wrap")


def kernel() -> Iterator[Block]:
    yield from _both_ways("wrap-kernel")


def ridge() -> Iterator[Block]:
    rows = []
    for pair in (["wrap", "ridge"], ["wrap-kernel", "kernel-ridge"]):
        results = analyses(pair, "standard", FIVE)
        tests = [test for analysis in results for test in analysis.paired]
        records = ("/".join(map(str, tally(tests, 0.05, corrected))) for corrected in (False, True))
        precision = results[3].table.means[results[3].datasets].mean(axis=1)
        means = " against ".join(f"{value:.3f}" for value in precision)
        rows.append([" against ".join(pair), len(results[3].datasets), means, *records])
    header = ["Pair", "Sets", "Mean average precision", "Wins/ties/losses", "Corrected test"]
    yield Table.of_rows("", header, rows)


def ablation() -> Iterator[Block]:
    tables = metric_tables(gather([RESULTS / "ablation"]), FIVE, convention="paper")
    yield record_table([Ablation(table, "wrap-degenerate", 0.05) for table in tables])


def sparsity() -> Iterator[Block]:
    fits = pd.DataFrame(
        {"method": name, **fit.model_dump()}
        for run in pool().runs.values()
        for name in ("wrap", "wrap-kernel")
        if run.manifest.role == "benchmark" and name in run.manifest.methods
        for fit in run.manifest.methods[name].fits
    )
    shares = fits.pivot_table("zero_weights", "dataset", "method", sort=False)
    rows = ([name, *(f"{share:.1%}" for share in row)] for name, row in shares.iterrows())
    yield Table.of_rows("", ["Data set", *shares.columns], rows)
    ended = fits["ended"].value_counts()
    yield f"The stopping rule ended {ended.get('converged', 0)} of these {len(fits)} fits."


def auto_cells() -> Iterator[Block]:
    quoted = pd.read_csv(shipped.PUBLISHED / "wrap.csv").query("method != 'lift-kernel'")
    tables = metric_tables(pool(), FIVE[:4], ["wrap-auto"], "paper", protocol="classification")
    for title, names in (("The sets of Table 3", TABLE_3), ("The sets of Table 4", TABLE_4)):
        names = [name for name in names if name in tables[0].means]
        columns = {}
        for table in tables:
            sign = 1 if table.metric.higher_is_better else -1
            cells = quoted[quoted["metric"] == table.metric.name]
            best = sign * (sign * cells["mean"]).groupby(cells["dataset"]).max()
            ours = table.means.loc["wrap-auto"].round(3)
            columns[table.metric.heading] = [
                Cell(f"{ours[n]:.3f} ({best[n]:.3f})", sign * (ours[n] - best[n]) > -1e-9)
                for n in names
            ]
        met = [cell.best for column in columns.values() for cell in column]
        title += f": {sum(met)} of {len(met)} cells, or {sum(met) / len(met):.0%}."
        yield replace(Table.of_columns(title, names, columns), header=["Data set", *columns])


def auto_ranks() -> Iterator[Block]:
    classifiers = set(pool().scores.query("protocol == 'classification'")["method"])
    others = [name for name in METHODS if name in classifiers and name != "wrap-auto"]
    results = analyses(
        ["wrap-auto", *others], "standard", [m.name for m in MULTILABEL_METRICS], TABLE_3
    )
    rows = [
        [*_place(a), next(iter(a.ranks)), len(a.differing(True)), len(a.differing(False))]
        for a in results
    ]
    yield Table.of_rows(
        "", ["Metric", "Place", "Mean rank", "First", "Better than", "Worse than"], rows
    )


def _beside_others(run: str) -> Table:
    (table,) = metric_tables(gather([STUDIES / run]), ["average_precision"])
    return _precision_table(table.means)


def auto_text() -> Iterator[Block]:
    yield _beside_others("auto-text")


def auto_unseen() -> Iterator[Block]:
    yield _beside_others("auto-unseen")


def _precision_table(means: pd.DataFrame) -> Table:
    columns = {name: score_cells(column, column * math.nan, True) for name, column in means.items()}
    return Table.of_columns("Average precision, standard convention:", list(means.index), columns)


def large() -> Iterator[Block]:
    (table,) = metric_tables(pool(), ["average_precision"], protocol="classification")
    means = table.means.filter([*TABLE_4, "eurlex-sm", "mediamill"])
    yield _precision_table(means.dropna(how="all"))


def hifsot() -> Iterator[Block]:
    accuracy = analyses(*GROUPS["hifsot"])[0]
    yield statistics.score_table(accuracy, with_std=False)
    yield f"{accuracy.verdict} Nemenyi's critical difference is {accuracy.nemenyi_cd:.2f}."


PARTS: pages.Parts = {
    part.__name__: part
    for part in (
        cells,
        short_cells,
        linear,
        kernel,
        ridge,
        ablation,
        sparsity,
        hifsot,
        large,
        auto_cells,
        auto_ranks,
        auto_text,
        auto_unseen,
        *choosing.PARTS,
        *choosing_trees.PARTS,
    )
}


def main() -> None:
    (RESULTS / "statistics").mkdir(exist_ok=True)
    for name, group in GROUPS.items():
        blocks = [block for analysis in analyses(*group) for block in statistics.details(analysis)]
        (RESULTS / "statistics" / f"{name}.md").write_text(as_markdown(blocks) + "\n", "utf-8")
    pages.update(PARTS)


if __name__ == "__main__":
    main()
