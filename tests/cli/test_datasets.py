import pytest

from tests import generated
from tests.data.catalog.loopback import serving
from wrapfs.cli import main
from wrapfs.cli.datasets import datasets
from wrapfs.data import catalog
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans


@pytest.fixture
def server(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as server:
        yield server


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(main.commands, "datasets", datasets)


def test_list_shows_where_each_set_is(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("WRAPFS_DATA", str(tmp_path))
    monkeypatch.setenv("WRAPFS_CACHE", str(tmp_path / "cache"))
    (tmp_path / "dd").mkdir()
    (tmp_path / "dd" / "DD.mat").touch()
    rows = [" ".join(line.split()) for line in cli("datasets", "list").stdout.splitlines()[2:]]
    assert len(rows) == len(catalog.entries())
    assert {
        "emotions multilabel 593 72 6 bundled",
        "dd hierarchical 3625 473 27 WRAPFS_DATA",
        "scene multilabel 2407 294 6 no",
        "sun hierarchical 22556 4096 324 no (no public address)",
    } <= set(rows)


def test_download_goes_on_after_a_failure(cli, server):
    server.add("a", "404,ok")
    server.add("b")
    result = cli("datasets", "download", status=1)
    assert "HTTP 404" in result.stderr and result.stderr.endswith("Not downloaded: a\n")
    assert (result.stdout, server.cached()) == ("", ["b.arff"])
    assert "b: already at hand (cache)" in cli("datasets", "download").stderr
    assert (len(server.requests), server.cached()) == (3, ["a.arff", "b.arff"])


def test_download_takes_names_and_checks_them_first(cli, server):
    server.add("alpha")
    server.add("beta")
    assert "did you mean 'beta'" in cli("datasets", "download", "alpha", "bet", status=2).stderr
    assert not server.requests
    cli("datasets", "download", "beta", "beta")
    assert server.requests == ["/ok/beta.arff"]


def test_a_set_without_an_address_fails_only_when_named(cli, server):
    server.entries["own"] = catalog.Entry("own", "multilabel", 2, 1, "", (catalog.File("a.arff"),))
    assert "Skipped" in cli("datasets", "download").stderr
    assert "no public address" in cli("datasets", "download", "own", status=1).stderr


def test_planning_can_leave_a_set_undownloaded(server, project):
    server.add("far")
    (project / "c.yaml").write_text("datasets: [far, toy.arff]\nmethods: [ridge]")
    (plan,) = make_plans([load_config(project / "c.yaml")], download=False)
    assert "a real run downloads it" in plan.skipped["far"]
    assert (len(plan.tasks), server.requests) == (5, [])


def lines(result):
    return {" ".join(line.split()) for line in result.stdout.splitlines()}


def test_info_gives_the_papers_figures_and_the_tree(cli):
    emotions = {"Rows 593", "Features 72", "Label cardinality 1.868", "Distinct label sets 27"}
    assert emotions <= lines(cli("datasets", "info", "emotions"))
    assert {"Nodes 12", "└── headlamps: 29"} <= lines(cli("datasets", "info", "glass"))


@pytest.mark.parametrize("is_sparse", [False, True])
def test_info_points_out_what_may_distort_results(cli, project, is_sparse):
    rows = [
        [i + 1, 7, i % 2 if i else "?", "rgb"[i % 3], int(i > 2), int(i == 5), 0] for i in range(30)
    ]
    rows.append([*rows[9][:4], 0, 1, 0])
    if is_sparse:
        rows = [[f"{i} {value}" for i, value in enumerate(row) if value] for row in rows]
    body = "\n".join(("{%s}" if is_sparse else "%s") % ",".join(map(str, row)) for row in rows)
    kinds = dict.fromkeys(["id", "flat", "gap", "hue", "p", "q", "r"], "real") | {"hue": "{r,g,b}"}
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    (project / "a.arff").write_text(f"@relation a\n{header}@data\n{body}")
    assert lines(cli("datasets", "info", "a.arff", "--labels", "-3", "--keep", "id")) >= {
        "Features 4 (6 once one-hot encoded)",
        "- constant features: 'flat'",
        "- features with missing values: 'gap'",
        "- labels with no positive row: 'r'",
        "- labels with fewer than 5 positive rows: 'q'",
        "- rows with no label: 3",
        "- rows that repeat an earlier row's features: 1; "
        "groups of such rows whose labels differ: 1",
    }


def test_info_describes_each_name_and_each_unrelated_file(cli, project):
    generated.write_arff(project / "other.arff", *generated.multilabel(m=3))
    sources = "emotions", "glass", "toy.arff", "other.arff"
    alone = [cli("datasets", "info", source).stdout for source in sources]
    together = cli("datasets", "info", *sources)
    assert together.stdout == "\n".join(alone)
    assert "cannot be stacked: other.arff: expected attribute" in together.stderr
    assert "did you mean" in cli("datasets", "info", "emotions", "glas", status=2).stderr.lower()


def test_info_stacks_parts_and_says_so(cli, project):
    generated.write_arff(project / "more.arff", *generated.multilabel(n=17))
    result = cli("datasets", "info", "toy.arff", "more.arff")
    assert "Rows 77" in lines(result)
    assert "2 files are stacked" in result.stderr
