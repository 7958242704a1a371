"""What users wrote or stored with a release keeps working."""

import inspect
import json
from pathlib import Path

import click
import pytest

import wrapfs
from wrapfs.cli import main
from wrapfs.experiment import schema
from wrapfs.experiment.methods import METHODS
from wrapfs.results.read import read_run
from wrapfs.results.run import FORMAT_VERSION

RELEASED = Path(__file__).with_name("released")


def commands(command, name):
    yield name
    yield from (f"{name} {flag}" for p in command.params for flag in p.opts if flag[0] == "-")
    if isinstance(command, click.Group):
        for word, below in command.commands.items():
            yield from commands(below, f"{name} {word}")


def surface():
    yield from commands(main, "wrapfs")
    for name in wrapfs.__all__:
        yield name
        if name != "InputError":
            yield from (
                f"{name}({p}=)" for p in inspect.signature(getattr(wrapfs, name)).parameters
            )
    for value in (wrapfs.load_dataset("glass"), wrapfs.Hierarchy({1: 0})):
        yield from (f"{type(value).__name__}.{a}" for a in dir(value) if not a.startswith("_"))
    for key, section in (
        ("", schema.Settings),
        ("datasets.", schema.DatasetEntry),
        ("methods.", schema.MethodEntry),
        ("classifier.", schema.ClassifierEntry),
    ):
        yield from (f"key {key}{f.alias or name}" for name, f in section.model_fields.items())
    yield from (f"method {name}" for name in METHODS)


def test_the_public_surface_is_the_promised_one():
    """Add a line to promise a name. Never remove one."""
    assert set(surface()) == set((RELEASED / "surface.txt").read_text().splitlines())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_config_and_its_results_open_whole(cli, tmp_path, version):
    folder = RELEASED / f"format-{version}"
    run = read_run(folder / "study")
    for table, name in ((run.scores, "scores.csv"), (run.traces, "traces.csv")):
        assert len(table) == len((folder / "study" / name).read_text().splitlines()) - 1
    ranks = json.loads(cli("stats", folder, "--format", "json").stdout)["one_error"]["ranks"]
    assert set(ranks) == {"wrap", "knn[k=3]", "knn[k=5]", "Ridge"}
    cli("run", folder / "study.yaml", "--out", tmp_path)
    assert len(read_run(tmp_path / "study").scores) >= len(run.scores)
