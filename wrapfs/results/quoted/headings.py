"""What the headings in a table of scores stand for."""

import re
from collections.abc import Collection
from functools import cache

from wrapfs.metrics import DECORATION, Metric, metric_name
from wrapfs.protocols.descriptions import DESCRIPTIONS, Description

_ROLES = {
    "dataset": re.compile(r"data(sets?)?(name)?"),
    "method": re.compile(r"(compar(ed|ing))?(method|algorithm|model|classifier|selector)s?(name)?"),
    "metric": re.compile(r"(evaluation)?(metrics?|measures?|criterion|criteria)"),
}
_SUMMARY = re.compile(
    r"(mean|average|avg|ave|av|median|overall|total|sum)?(rank(s|ing)?|order)?(score|value)?"
    r"|wins?|ties|losses|w(ins?)?(t(ies?)?|d(raws?)?)?l(oss(es)?|ose)?(counts?)?|pvalues?"
    r"|friedman(mean|average|avg)?rank(s|ing)?|(no|num|number)?(of)?(best|wins)(count)?"
    r"|(mean|average|avg|relative|rel)?improv(ement)?|std|stdev|stddev"
)
_ASIDE = re.compile(r":?-{2,}:?$|[*†‡•] |notes?:", re.IGNORECASE)  # Markdown's rule; a footnote
_RANK_OF = re.compile(r"(.*?)[\s_.(]+rank\)?|rank[\s_.]+(?:of )?(.*)", re.IGNORECASE)
_DEVIATION = re.compile(r"(?:^|[\s_.(])(?:std|sd|stdev)\)?$", re.IGNORECASE)


def letters(name: str) -> str:
    """What is left of a name without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def role_of(heading: str) -> str | None:
    """Whether a column with this heading names each row's dataset, method or metric."""
    return next((role for role, words in _ROLES.items() if words.fullmatch(letters(heading))), None)


def is_summary(name: str) -> bool:
    """Whether it sums up other rows or columns, as 'Avg. rank' and 'win/tie/loss' do."""
    return bool(letters(name) and _SUMMARY.fullmatch(letters(name)))


def is_aside(name: str) -> bool:
    return bool(_ASIDE.match(name))


def is_rank(heading: str, headings: Collection[str]) -> bool:
    """Whether it holds another column's ranks, as 'BR rank' does, or pandas' second 'Rank'."""
    match = _RANK_OF.fullmatch(heading)
    if not match:
        return False
    ranked = match[1] or match[2] or ""
    return ranked in headings or (ranked.isdigit() and "rank" in map(letters, headings))


def is_deviation(heading: str) -> bool:
    return bool(_DEVIATION.search(heading))


def known_metric(written: str) -> tuple[Description, Metric] | None:
    return _spellings().get(letters(DECORATION.sub("", written)))


def with_protocol(written: str) -> tuple[str, str] | None:
    """The two names in 'multilabel-selection/example_f1', whether or not the metric is known."""
    prefix, _, metric = written.partition("/")
    for protocol in DESCRIPTIONS:
        if metric and letters(prefix) == letters(protocol.name):
            return protocol.name, metric_name(metric)
    return None


@cache
def _spellings() -> dict[str, tuple[Description, Metric]]:
    """A bare name means the first protocol that has the metric."""
    return {
        letters(spelling): (protocol, metric)
        for protocol in reversed(DESCRIPTIONS)
        for metric in protocol.metrics
        for name in (metric.name, metric.title)
        for spelling in (name, f"{protocol.name}/{name}", f"{name} ({protocol.name})")
    }
