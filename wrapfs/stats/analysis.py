"""Every test for one metric, and what may be concluded from them."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import pandas as pd

from wrapfs.notes import Note
from wrapfs.results.metric_table import MetricTable
from wrapfs.results.variants import copies
from wrapfs.stats import ranks as rank_tests
from wrapfs.stats.alarms import BASELINES, NO_BETTER, TOO_PERFECT, Alarm
from wrapfs.stats.bayesian import Bayesian, bayesian, default_rope
from wrapfs.stats.levels import with_level_means
from wrapfs.stats.paired import TEST_NAMES, PairedTest, paired_tests, tally, with_quoted_folds
from wrapfs.stats.wilcoxon import Wilcoxon, wilcoxon

_FEWEST_DATASETS = 5
_CAUTION_CODES = ("little-power",)
_TEST_CODES = (*_CAUTION_CODES, "other-control", "infinite-f")


@dataclass(eq=False)
class Analysis:
    table: MetricTable
    alpha: float
    missing: str
    paired_test: str  # a key of TEST_NAMES
    points: list[str]  # of sweeps, which are shown but neither ranked nor tested
    tests_against: Callable[[str], list[PairedTest]]  # it computes a control's tests only once
    given_rope: float | None = None
    averaged: dict[str, list[str]] = field(default_factory=dict)  # each mean's levels of damage
    datasets: list[str] = field(default_factory=list)  # those that are ranked
    ranks: dict[str, float] = field(default_factory=dict)
    control: str = ""
    stands_in: bool = False  # whether the control replaces a given one that has no rank here
    picked: bool = False  # whether the control was picked for its rank
    friedman: rank_tests.Friedman | None = None
    holm: list[rank_tests.HolmStep] = field(default_factory=list)
    wilcoxon: list[Wilcoxon] = field(default_factory=list)
    nemenyi_cd: float = math.nan
    dunn_cd: float = math.nan
    conclusion: str = ""  # of the ranks and tests alone
    notes: list[Note] = field(default_factory=list)
    alarms: list[Alarm] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        if self.is_too_perfect:
            where = listed(self._alarmed(TOO_PERFECT), most=4)
            return f"No winner is declared: the scores on {where} are too perfect to believe."
        if unbeaten := self._alarmed(NO_BETTER):
            baseline = BASELINES[self.table.protocol.data_kind]
            where = listed(unbeaten, most=4)
            return f"{self.conclusion} On {where}, it is not shown to beat {baseline}."
        return self.conclusion

    @property
    def is_too_perfect(self) -> bool:
        """Tell whether the ranks rest on perfect scores, on half of the data sets or more."""
        alarmed = set(self._alarmed(TOO_PERFECT))
        count = sum(not alarmed.isdisjoint(self.parts_of(name)) for name in self.datasets)
        return 2 * count >= len(self.datasets) > 0

    @property
    def levels(self) -> list[str]:
        """Return the levels of damage that are shown, but ranked only through their means."""
        return [level for levels in self.averaged.values() for level in levels]

    def parts_of(self, dataset: str) -> list[str]:
        """Return the levels that a mean is over, or else the data set itself."""
        return self.averaged.get(dataset, [dataset])

    def _alarmed(self, code: str) -> list[str]:
        """Return the ranked data sets, or their levels, that have an alarm of this kind."""
        alarmed = [alarm.dataset for alarm in self.alarms if alarm.code == code]
        ranked = (part for name in self.datasets for part in self.parts_of(name))
        return [name for name in ranked if name in alarmed and self.ranks]

    @cached_property
    def rope(self) -> float:
        """Return the largest difference that the Bayesian test counts as equivalent."""
        scores = self.table.means.loc[list(self.ranks), self.datasets]
        return default_rope(scores) if self.given_rope is None else float(self.given_rope)

    @cached_property
    def bayesian(self) -> list[Bayesian]:
        """Return the Bayesian tests, which are made only if they are asked for."""
        if not self.friedman:
            return []
        scores = self.table.means.loc[list(self.ranks), self.datasets]
        return bayesian(scores, self.control, self.table.metric.higher_is_better, self.rope)

    @property
    def paired(self) -> list[PairedTest]:
        """Return the control's tests on the ranked data sets."""
        return [test for test in self.tests_against(self.control) if test.dataset in self.datasets]

    @property
    def paired_alpha(self) -> float:
        """Return the level of each paired test.

        A picked control could have been any of a method's rivals, so they share `alpha`.
        """
        return self.alpha / max(len(self.ranks) - 1, 1) if self.picked else self.alpha

    @property
    def paired_name(self) -> str:
        """Return the paired test and its level, as captions name them."""
        name = f"{TEST_NAMES[self.paired_test]} over the folds, at {self.alpha:g}"
        if self.paired_alpha == self.alpha:
            return name
        return f"{name}/{len(self.ranks) - 1} since {self.control} was picked for its rank"

    @property
    def notes_on_scores(self) -> list[Note]:
        """Return the notes that still apply when no test over data sets is shown."""
        return [note for note in self.notes if note.code not in _TEST_CODES]

    @property
    def cautions(self) -> list[Note]:
        """Return the notes that say why the p-values cannot be taken at face value."""
        return [note for note in self.notes if note.code in _CAUTION_CODES]

    @property
    def has_budgets(self) -> bool:
        return bool(self.table.per_budget["n_features"].notna().any())

    def who_leads(self, most: int = 99) -> str:
        if len(self.leaders) == 1:
            return f"{self.leaders[0]} ranks first"
        return f"{listed(self.leaders, most)} tie for first"

    @property
    def leaders(self) -> list[str]:
        return [name for name, rank in self.ranks.items() if rank == min(self.ranks.values())]

    @property
    def methods_differ(self) -> bool:
        """Tell whether Friedman's test, or between two methods Wilcoxon's, finds a difference.

        Unless it does, the later tests on the ranks claim none.
        """
        if len(self.ranks) == 2:
            return any(test.significant for test in self.wilcoxon)
        return bool(self.friedman and self.friedman.p < self.alpha)

    @property
    def nemenyi_groups(self) -> list[list[str]]:
        return rank_tests.groups(self.ranks, self.nemenyi_cd if self.methods_differ else math.inf)

    @property
    def dunn_group(self) -> list[str]:
        """Return the methods that Bonferroni-Dunn does not tell from the control."""
        own = self.ranks[self.control]
        cd = self.dunn_cd if self.methods_differ else math.inf
        return [name for name, rank in self.ranks.items() if abs(rank - own) < cd]

    def differing(self, worse: bool) -> list[str]:
        """Return the methods that both Friedman and Holm find worse, or better, than the control.

        Between two methods, Wilcoxon's test decides.
        """
        if len(self.ranks) == 2:
            tests = (test for test in self.wilcoxon if test.significant)
            return [test.method for test in tests if (test.ranks_won > test.ranks_lost) == worse]
        return [step.method for step in self.holm if step.significant and (step.z < 0) == worse]

    def record(self, method: str, paired: str | None = None) -> tuple[int, int, int]:
        tests = (test for test in self.paired if test.method == method)
        return tally(tests, self.paired_alpha, paired or self.paired_test)

    def renamed(
        self, table: MetricTable, method: Callable[[str], str], dataset: Callable[[str], str]
    ) -> "Analysis":
        """Return the same analysis of `table`, in which the methods and data sets are renamed."""
        bare = {method(name): name for name in self.table.means.index}

        def tests_against(control: str) -> list[PairedTest]:
            tests = self.tests_against(bare.get(control, ""))
            return [replace(t, method=method(t.method), dataset=dataset(t.dataset)) for t in tests]

        points = [method(name) for name in self.points]
        result = Analysis(
            table, self.alpha, self.missing, self.paired_test, points, cache(tests_against)
        )
        result.given_rope = self.given_rope
        result.averaged = {dataset(name): [*map(dataset, of)] for name, of in self.averaged.items()}
        result.picked = self.picked
        _fill(result, method(self.control) if self.control else None)
        result.stands_in = self.stands_in
        result.alarms = [
            replace(a, method=method(a.method), dataset=dataset(a.dataset)) for a in self.alarms
        ]
        return result

    def as_dict(self) -> dict[str, Any]:
        """Return the JSON form, in which a missing or infinite value is null."""
        tested = self.friedman
        table = self.table
        records = {
            name: {"paired": self.record(name), "corrected": self.record(name, "corrected")}
            for name in dict.fromkeys(test.method for test in self.paired)
        }
        return {
            "higher_is_better": table.metric.higher_is_better,
            "convention": table.convention,
            "alpha": self.alpha,
            "datasets": self.datasets,
            **({"averaged_levels": self.averaged} if self.averaged else {}),
            "means": {name: row.dropna().to_dict() for name, row in table.means.iterrows()},
            "ranks": self.ranks,
            "control": self.control or None,
            "control_picked": self.picked,
            "sweep_points": self.points,
            "friedman": tested and asdict(tested) | ({"F": None} if math.isinf(tested.F) else {}),
            "holm": [asdict(step) for step in self.holm],
            "wilcoxon": [asdict(test) for test in self.wilcoxon],
            "bayesian": [test.as_dict() for test in self.bayesian],
            "rope": self.rope if self.bayesian else None,
            "nemenyi": tested and {"cd": self.nemenyi_cd, "groups": self.nemenyi_groups},
            "bonferroni_dunn": tested and {"cd": self.dunn_cd, "group": self.dunn_group},
            "paired": self.paired_test,
            "paired_alpha": self.paired_alpha,
            "win_tie_loss": records,
            "paired_tests": [asdict(t) | {"p": t.p(self.paired_test)} for t in self.paired],
            "verdict": self.verdict,
            "notes": [*(alarm.note for alarm in self.alarms), *self.notes],
        }


def analyse(
    table: MetricTable,
    control: str | None = None,
    alpha: float = 0.05,
    missing: str = "drop",
    paired: str = "corrected",
    points: Collection[str] = (),
    rope: float | None = None,
) -> Analysis:
    """Rank and test the table's methods, but for the `points` of sweeps."""
    points = [name for name in table.rivals if name in points]
    table = replace(table, references=[*table.references, *points])
    table, averaged = with_level_means(table, missing)
    tested = with_quoted_folds(table.per_fold[~table.per_fold["method"].isin(points)])
    tests_against = cache(lambda name: paired_tests(tested, name, table.metric.higher_is_better))
    result = Analysis(table, alpha, missing, paired, points, tests_against, rope, averaged)
    _fill(result, control)
    return result


def _fill(result: Analysis, control: str | None) -> None:
    """Rank the methods, choose the control, make the tests and word the verdict."""
    table = result.table
    missing = result.missing
    rivals = table.means.drop(index=table.references, columns=result.levels)
    gaps = {
        name: list(cells.index[cells.isna()]) for name, cells in rivals.items() if cells.hasnans
    }
    if missing == "drop":
        rivals = rivals.drop(columns=list(gaps))
    scored = {result.parts_of(name)[0]: name for name in rivals.dropna(axis=1, how="all")}
    repeated = {scored[a]: scored[b] for a, b in copies(table.per_budget, list(scored)).items()}
    rivals = rivals.drop(columns=list(repeated))
    result.datasets = list(rivals.columns)
    result.notes = [*table.notes, *_gap_notes(gaps, missing), *_sweep_notes(result.points)]
    result.notes += [*_copy_notes(repeated), *_level_notes(result)]
    if result.points and not table.rivals:
        result.conclusion = "Nothing is ranked: there are only the points of a sweep."
        return
    if rivals.empty:
        result.control = control if control in table.rivals else ""
        result.conclusion = "Nothing is ranked: no data set has a score for every method."
        return
    ranks = rank_tests.mean_ranks(rivals, table.metric.higher_is_better)
    result.ranks = ranks
    usual = (name for name in ranks if name.casefold() == table.protocol.control)
    stated = next((name for name in (control, *usual) if name in ranks), None)
    result.control = stated or result.leaders[0]
    result.picked |= not stated
    result.stands_in = bool(control) and control != result.control
    k, n = rivals.shape
    result.notes += _unpaired_notes(result)
    if result.stands_in:
        text = f"Where {control} is not ranked, {result.control} is the control."
        result.notes.append(Note("other-control", text, result.control))
    if k < 2:
        result.conclusion = "There is one method, so there is nothing to compare."
    elif n < 2:
        result.conclusion = (
            f"{result.who_leads()} on {result.datasets[0]}. Friedman's test compares ranks "
            "across data sets, so it cannot be made with one data set."
        )
    else:
        higher = table.metric.higher_is_better
        result.wilcoxon = wilcoxon(rivals, result.control, higher, result.alpha, result.picked)
        _test_ranks(result, k, n)
        finding = _finding_for_two(result) if k == 2 else _finding(result)
        result.conclusion = f"{result.who_leads()}; {finding}."


def _unpaired_notes(result: Analysis) -> Iterator[Note]:
    """Say why some of the ranked scores have no paired test against the control."""
    rows = result.table.per_fold
    rows = rows[rows["dataset"].isin(result.datasets) & ~rows["method"].isin(result.points)]
    is_quoted = rows["folds"] == ""
    rows = with_quoted_folds(rows)
    yield from _quoted_fold_notes(rows[is_quoted])
    runs = rows[rows["folds"] != ""]
    control = result.control
    rivals = rows[rows["method"] != control].drop_duplicates(["dataset", "method"])
    if runs.empty or rivals.empty:
        return
    own = runs[runs["method"] == control]
    if own.empty:
        text = f"There are no paired tests, as the control, {control}, has no scores by fold."
        yield Note("control-not-run", f"{text} Name one of the runs in --control.", control)
        return
    paired = rivals.merge(own[["dataset", "folds"]].drop_duplicates())
    if len(paired) < len(rivals):
        text = f"Paired tests cover only scores on the folds of the --control, {control}."
        yield Note("unpaired-runs", text, control)
    single = own.dropna(subset="fold").drop_duplicates("dataset", keep=False)["dataset"]
    if names := listed(list(single[single.isin(paired["dataset"])]), most=4):
        text = f"On {names}, only one fold is compared, and a paired test needs two or more."
        yield Note("one-fold", text, names)


def _quoted_fold_notes(quoted: pd.DataFrame) -> Iterator[Note]:
    """Say how several quoted scores of one method and data set were read."""
    if (quoted["folds"] != "").any():
        text = "Paired tests take quoted folds for those of a cross-validation that methods share."
        yield Note("quoted-folds", text)
    if quoted[quoted["folds"] == ""].duplicated(["dataset", "method"]).any():
        text = (
            "Quoted repeats without folds have no paired test, as the sizes of their training and "
            "test parts are unknown. If they are the folds of a cross-validation, call them 'fold'."
        )
        yield Note("quoted-repeats", text)


def _sweep_notes(points: Sequence[str]) -> Iterator[Note]:
    if points:
        names = listed(points, most=3)
        text = (
            f"The points of a sweep are not ranked or tested: {names}. To compare a tuned method, "
            "give it a grid; to compare a point chosen beforehand, name it in --methods."
        )
        yield Note("sweep-points", text, names)


def _gap_notes(gaps: dict[str, list[str]], missing: str) -> Iterator[Note]:
    """Yield one note for all the data sets on which the same methods have no score."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for dataset, absent in gaps.items():
        alike.setdefault(tuple(absent), []).append(dataset)
    for names, datasets in alike.items():
        methods = listed(names, most=4)
        where = listed(datasets)
        if missing == "worst":
            text = f"Ranked last for want of a score: {methods} on {where}."
            yield Note("ranked-last", text, where)
        else:
            hint = "Run what is missing, narrow --methods, or use --missing worst."
            text = f"Not ranked: {where}, with no score for {methods}. {hint}"
            yield Note("not-ranked", text, where)


def _level_notes(result: Analysis) -> Iterator[Note]:
    if result.averaged:
        text = (
            "A data set's levels of damage are not independent, so it counts once: ranks and "
            "tests over data sets use each method's mean over the levels."
        )
        yield Note("levels-averaged", text)


def _copy_notes(repeated: dict[str, str]) -> Iterator[Note]:
    for original in dict.fromkeys(repeated.values()):
        names = listed([name for name in repeated if repeated[name] == original], most=4)
        text = f"Not ranked: {names}, with the data of {original}, which counts once."
        yield Note("shared-data", text, names)


def _test_ranks(result: Analysis, k: int, n: int) -> None:
    ranks = result.ranks
    alpha = result.alpha
    result.friedman = rank_tests.friedman(ranks, n, alpha)
    steps = rank_tests.holm(ranks, result.control, n, alpha, result.picked)
    result.holm = [replace(s, significant=s.significant and result.methods_differ) for s in steps]
    result.nemenyi_cd = rank_tests.nemenyi_cd(k, n, alpha)
    result.dunn_cd = rank_tests.bonferroni_dunn_cd(k, n, alpha, result.picked)
    result.notes += _test_notes(result, k, n)


def _test_notes(result: Analysis, k: int, n: int) -> Iterator[Note]:
    """Yield the limits of the tests of k methods over n data sets."""
    least_wilcoxon_p = 2.0 ** (1 - n)
    weak = least_wilcoxon_p >= result.alpha if k == 2 else result.nemenyi_cd > (k - 1) / 2
    if n < _FEWEST_DATASETS or weak:
        text = (
            f"{n} data sets give tests of {k} methods little power, and only rough p-values: "
            "finding no difference does not show that there is none."
        )
        yield Note("little-power", text)
    if result.friedman and math.isinf(result.friedman.F):
        text = "Where all data sets agree on the ranking, F is infinite and p is exact."
        yield Note("infinite-f", text)


def _finding(result: Analysis) -> str:
    assert result.friedman
    if result.friedman.p >= result.alpha:
        return "Friedman's test finds no difference between the methods"
    if claims := _claims(result):
        return f"by Holm's test {result.control} is significantly {claims}"
    return f"the methods differ, but Holm's test tells none of them from {result.control}"


def _finding_for_two(result: Analysis) -> str:
    if not result.wilcoxon:
        return "no data set has a score for both methods, so there is no test"
    if claims := _claims(result):
        return f"by Wilcoxon's signed-rank test {result.control} is significantly {claims}"
    return "Wilcoxon's signed-rank test finds no difference between the two methods"


def _claims(result: Analysis) -> str:
    claims = []
    if worse := result.differing(worse=True):
        claims.append(f"better than {listed(worse)}")
    if better := result.differing(worse=False):
        claims.append(f"worse than {listed(better)}")
    return ", and ".join(claims)


def listed(names: Sequence[str], most: int = 99) -> str:
    """Join names as in "a, b and c". If there are more than `most`, the last ones are counted."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} and {names[-1]}"
