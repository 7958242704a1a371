"""The committed reproduction is what today's code and configs give."""

from pathlib import Path

import pandas as pd
import pytest

from scripts.pages import RESULTS, STUDIES, pool
from scripts.rank_tests import TABLE_3
from wrapfs.experiment.config.load import find_config, load_config
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.protocols.registry import PROTOCOLS, code_of
from wrapfs.results.manifest import read_manifest
from wrapfs.results.pool import gather
from wrapfs.stats import published


@pytest.mark.parametrize("name", ["emotions", "glass"])
def test_a_fresh_run_gives_the_committed_scores(tmp_path, cli, name):
    cli("run", name, "--fresh", "--out", tmp_path)
    ours, saved = (pd.read_csv(out / name / "scores.csv") for out in (tmp_path, RESULTS))
    pd.testing.assert_frame_equal(ours, saved, atol=1e-4, rtol=0)


def test_the_committed_runs_have_todays_settings():
    for file in (*RESULTS.glob("*/run.json"), *STUDIES.glob("*/run.json")):
        settings = load_config(find_config(file.parent.name)).settings
        protocols = [code_of(settings.protocol)] if settings.protocol else PROTOCOLS
        entrants = [e for entry in settings.methods for e in resolve(entry, protocols=protocols)]
        today = {entrant.recipe.name: entrant.describe().settings() for entrant in entrants}
        saved = read_manifest(file).methods
        assert {name: method.settings() for name, method in saved.items()} == today


def test_wrap_is_reproduced(project, cli):
    """Both WRAPs are run now, with their full searches, and held against the paper's Table 3."""
    Path("wrap.yaml").write_text(
        "{datasets: [emotions], methods: [wrap, wrap-kernel], folds: 5, nominal: codes}"
    )
    cli("run", "wrap.yaml", "--jobs", 1)
    cells = published.compare(gather([Path("results")]))
    assert cells["method"].value_counts().to_dict() == {"wrap": 5, "wrap-kernel": 5}
    assert set(cells["caveat"]) == {""}
    assert set(cells["verdict"]) == {"reproduced"}, cells.to_string()


def test_the_committed_results_of_wrap_reach_the_published_figures():
    cells = published.compare(pool())
    small = cells[cells["dataset"].isin(TABLE_3)].query("method in ('wrap', 'wrap-kernel')")
    large = cells[~cells["dataset"].isin(TABLE_3)].query("method == 'wrap'")
    assert len(small) == 80 and (small["verdict"] != "short").mean() >= 0.95
    assert len(large) >= 30 and (large["verdict"] != "short").mean() >= 0.85
