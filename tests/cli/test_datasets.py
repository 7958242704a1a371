import pytest

from tests.data.loopback import serving
from wrapfs.cli import main
from wrapfs.cli.datasets import datasets
from wrapfs.data import catalog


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
