"""What the headings in a table of scores stand for."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.metrics import DECORATION, UNSAVED_METRICS, Metric, metric_name, precisions_in
from wrapfs.protocols.descriptions import DESCRIPTIONS, Description, protocol_for_metric

ROLES = {
    "dataset": r"data(sets?)?(name)?",
    "method": r"(compar(ed|ing))?(method|algorithm|model|classifier|selector)s?(name)?",
    "metric": r"(evaluation)?(metrics?|measures?|criterion|criteria)",
    "repeat": r"repeat|repetition|run|seed|trial",
    "n_features": r"nfeatures",
} | {role: role for role in ("fold", "convention", "value", "std")}
_SUMMARY = re.compile(
    r"(mean|average|avg|ave|av|median|overall|total|sum)?(rank(s|ing)?|order)?(score|value)?"
    r"|wins?|ties|losses|w(ins?)?(t(ies?)?|d(raws?)?)?l(oss(es)?|ose)?(counts?)?|pvalues?"
    r"|friedman(mean|average|avg)?rank(s|ing)?|(no|num|number)?(of)?(best|wins)(count)?"
    r"|(mean|average|avg|relative|rel)?improv(ement)?|std|stdev|stddev|diff(erence)?|delta|δ"
)
_ASIDE = re.compile(r":?-{2,}:?$|[*†‡•] |notes?:", re.IGNORECASE)  # Markdown's rule; a footnote
_STATISTIC = re.compile(r"(?<![a-z])(?:std?\W*dev|standard deviation|std|sd|rank(?: of)?)(?![a-z])")
_DEVIATION = re.compile(r"[\s_.(](?:std|sd|stdev)\)?$", re.IGNORECASE)
_LOSS_PREFIXES = ("", "neg_", "test_", "test_neg_")  # as scikit-learn names a negated loss
_NUMBERED = {"fold": "fold|split|cv", "repeat": ROLES["repeat"]}


def letters(name: str) -> str:
    """Return a name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def role_of(heading: str) -> str | None:
    return next((role for role in ROLES if re.fullmatch(ROLES[role], letters(heading))), None)


def is_summary(name: str) -> bool:
    """Return whether a name is that of a summary, such as 'Avg. rank', or is a footnote."""
    return bool(_ASIDE.match(name) or (letters(name) and _SUMMARY.fullmatch(letters(name))))


def describes_others(heading: str, headings: Collection[str]) -> bool:
    """Return whether a column sums up others, or has another's ranks or deviations."""
    subject, found = _STATISTIC.subn("", heading.casefold())
    subjects = {letters(other).replace("mean", "") for other in headings if other != heading}
    is_copy = not letters(subject).strip("0123456789")  # pandas calls a second 'Rank' 'Rank.1'
    is_detail = found and (is_copy or letters(subject) in subjects)
    return bool(is_detail or role_of(heading) or is_summary(heading) or _DEVIATION.search(heading))


def with_folds(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """Move the numbers in names such as 'fold 2' and 'yeast_run3' to `fold` and `repeat`."""
    for count, words in _NUMBERED.items():
        pattern = rf"(?i)(?:^|[\W_]+)(?:{words})[\W_]*([0-9]{{1,9}})(?:\)|_test_score|\b|(?=_))"
        numbers = scores[column].str.extract(pattern, expand=False).astype("Int64")
        if numbers.nunique() > 1 and scores[count].isna().all():
            names = scores[column].str.replace(pattern, "", regex=True).str.strip(" _-")
            scores = scores.assign(**{column: names, count: numbers})
    return scores


def is_metric(name: str) -> bool:
    """Return whether a name is that of a metric: one that wrapfs knows, or any with an arrow."""
    return bool(
        known_metric(name) or metric_name(name) in UNSAVED_METRICS or re.search(r"\w.*[↑↓]", name)
    )


def known_metric(written: str) -> tuple[Description, Metric] | None:
    for metric in precisions_in([written]):
        return protocol_for_metric(metric.name), metric
    numbers = tuple(re.findall(r"[0-9]+", written)[-1:])
    return _spellings(numbers).get(letters(DECORATION.sub("", written)))


def with_metrics(scores: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Split headings such as 'Hamming loss ↓ (%)' into metric, protocol, `arrow` and `percent`."""
    meanings = {}
    for written in scores["metric"].unique():
        prefix, _, rest = written.partition("/")
        stated = [each for each in DESCRIPTIONS if rest and letters(prefix) == letters(each.name)]
        name = metric_name(rest if stated else written)
        meanings[written] = name, (stated[0] if stated else protocol_for_metric(name)).name
        if known := known_metric(written):
            protocol, metric = known
            meanings[written] = metric.name, protocol.name
            if ("↓" if metric.higher_is_better else "↑") in written:
                problem = f"the arrow of {written!r} is not that of {metric.heading}"
                raise InputError(f"{path}: {problem}; if it is another metric, rename it")
    scores = scores.assign(arrow=scores["metric"].str.extract("([↑↓])", expand=False))
    scores["percent"] |= scores["metric"].str.contains(r"[\s(\[]%")
    scores[["metric", "protocol"]] = [meanings[written] for written in scores["metric"]]
    return scores


def budgets_in(stem: str) -> dict[str, str]:
    """Return the metric and data set in the name of a report's budgets-accuracy-glass.csv."""
    first, *words = stem.split("-")
    for cut in range(len(words) - 1, 0, -1):
        metric = "-".join(words[:cut])
        if first == "budgets" and known_metric(metric):
            return {"metric": metric, "dataset": "-".join(words[cut:])}
    return {}


@cache
def _spellings(numbers: tuple[str, ...]) -> dict[str, tuple[Description, Metric]]:
    """Return the metrics by their `letters`. A bare name means the first protocol that has it.

    Precision at k is among them for each of the `numbers`.
    """
    precisions = [f"precision_at_{k}" for k in numbers]
    return {
        letters(spelling): (protocol, metric)
        for protocol in reversed(DESCRIPTIONS)
        for metric in (*protocol.metrics, *filter(None, map(protocol.metric, precisions)))
        for name in (metric.name, metric.title)
        for prefix in (("",) if metric.higher_is_better else _LOSS_PREFIXES)
        for spelling in (prefix + name, f"{protocol.name}/{name}", f"{name} ({protocol.name})")
    }
