"""A report's notes. Those that say one thing of several methods or data sets become one."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from wrapfs.report.names import Names
from wrapfs.report.tables.summary import fit_notes
from wrapfs.results.pool import Pool
from wrapfs.results.run import kind_of_note
from wrapfs.stats.analysis import Analysis
from wrapfs.stats.pooled import all_notes


def report_notes(pool: Pool, analyses: Sequence[Analysis]) -> list[str]:
    """Those on the analyses, and then those on the fits."""
    notes = all_notes(pool, analyses)
    names: set[str] = set()
    for run in pool.runs.values():
        notes += fit_notes(run)
        names |= {*run.manifest.methods, *run.manifest.datasets}
    return folded(notes, names)


def folded(notes: Iterable[str], names: Collection[str]) -> list[str]:
    """The first of the notes that differ only in numbers and `names`, with the others' names."""
    longest_first = sorted(names, key=len, reverse=True)
    name = "|".join(map(re.escape, longest_first)) or "(?!)"
    subject = re.compile(rf"(?<![\w-])(?:{name})(?: on (?:{name}))?(?![\w-])")
    alike: dict[str, list[str]] = {}
    for note in dict.fromkeys(notes):
        kind = kind_of_note(subject.sub("@", note)).replace(", such as:", ":")
        alike.setdefault(kind, []).append(note)
    result = []
    for first, *others in alike.values():
        subjects = dict.fromkeys(found for note in others for found in subject.findall(note))
        where = f", for {'; '.join(subjects)}" if subjects else ""
        result.append(f"{first} (and {len(others)} more like it{where})" if others else first)
    return result


def failures(pool: Pool, names: Names) -> Iterator[str]:
    """One sentence, if any fold failed. It belongs beside the answer, which it may change."""
    failed = dict.fromkeys(
        f"{names.method(task.method)} on {names.dataset(task.dataset)}"
        for run in pool.runs.values()
        for task in run.manifest.failed
    )
    if failed:
        yield f"Left out, as some of their folds failed: {listed(list(failed))}."


def listed(names: Sequence[str], most: int = 5) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
