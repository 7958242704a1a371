import pytest

from tests.generated import ladder, write_run
from wrapfs.notes import Note
from wrapfs.report.notes import fit_notes, report_notes
from wrapfs.results.manifest import Fit
from wrapfs.results.pool import gather
from wrapfs.stats.pooled import Choices, analyse_pool


@pytest.fixture
def pool(tmp_path):
    write_run(tmp_path / "r", ladder(["a", "b"], ["x", "y"]))
    return gather([tmp_path / "r"])


def add_fit(pool, method, dataset, fold, *notes):
    (run,) = pool.runs.values()
    fit = Fit(dataset=dataset, repeat=0, fold=fold, chosen={}, notes=list(notes))
    run.manifest.methods[method].fits.append(fit)
    return run


def test_notes_are_folded_by_code_whatever_their_wording(pool):
    add_fit(pool, "a", "x", 0, Note("edge", "9 points"), Note("diverged", "9 points"))
    add_fit(pool, "a", "x", 1, Note("edge", "9 points"))
    add_fit(pool, "a", "y", 0, Note("edge", "other words"))
    add_fit(pool, "b", "y", 0, Note("edge", "7 points"))
    assert [(note.code, note) for note in report_notes(pool, [])] == [
        ("edge", "a on x, 2 of 5 folds: 9 points (and 2 more like it, for a on y; b on y)"),
        ("diverged", "a on x, 1 of 5 folds: 9 points"),
    ]


def test_foreign_warnings_are_folded_only_if_they_come_from_one_place(pool):
    add_fit(pool, "a", "x", 0, Note("warning", "slow", "p.py:1"), Note("warning", "odd", "q.py:2"))
    add_fit(pool, "b", "x", 0, Note("warning", "very slow", "p.py:1"))
    assert report_notes(pool, []) == [
        "a on x, 1 of 5 folds: slow (and 1 more like it, for b on x)",
        "a on x, 1 of 5 folds: odd",
    ]


def test_a_fold_counts_once_and_the_other_subjects_are_named(pool):
    run = add_fit(pool, "a", "x", 0, *(Note("rare", f"{s} is rare", s) for s in ("sea", "sky")))
    (note,) = fit_notes(run)
    assert note == "a on x, 1 of 5 folds, such as: sea is rare (also for sky)"
    assert (note.code, note.subject) == ("rare", "a on x")


def test_a_name_cannot_turn_a_note_into_a_caution(tmp_path):
    means = ladder(["a", "b"], ["x", "y", "p-values"])
    means.loc["b", "p-values"] = None
    write_run(tmp_path / "r", means)
    (analysis,) = analyse_pool(gather([tmp_path / "r"]), Choices())
    assert [note.code for note in analysis.cautions] == ["little-power"]
    assert [note.code for note in analysis.notes_on_scores] == ["not-ranked"]
