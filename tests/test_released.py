"""What users wrote or stored with a release keeps working."""

import inspect
import json
import re
from pathlib import Path

import click
import pytest

import wrapfs
from wrapfs.cli import main
from wrapfs.experiment import schema
from wrapfs.experiment.methods import METHODS
from wrapfs.metrics import METRICS
from wrapfs.results.read import read_run
from wrapfs.results.run import FORMAT_VERSION

RELEASED = Path(__file__).with_name("released")


def commands(command, name):
    yield name
    for option in command.params:
        choices = "".join(f" {choice}" for choice in getattr(option.type, "choices", ()))
        yield from (f"{name} {flag}{choices}" for flag in option.opts if flag[0] == "-")
    if isinstance(command, click.Group):
        for word, below in command.commands.items():
            yield from commands(below, f"{name} {word}")


def arguments(function):
    """Each with its default, and the words that it takes."""
    for parameter in inspect.signature(function).parameters.values():
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        words = "".join(re.findall(r"Literal(\[.*?\])", str(parameter.annotation)))
        yield f"{function.__name__}({parameter.name}{default}) {words}".strip()


def key_paths(value, path=()):
    if isinstance(value, dict):
        return {path}.union(*(key_paths(item, (*path, key)) for key, item in value.items()))
    return {path}.union(*(key_paths(i, path) for i in value)) if isinstance(value, list) else {path}


def surface():
    yield from commands(main, "wrapfs")
    for name in wrapfs.__all__:
        yield name
        yield from () if name == "InputError" else arguments(getattr(wrapfs, name))
    for value in (wrapfs.load_dataset("glass"), wrapfs.Hierarchy({1: 0})):
        yield from (f"{type(value).__name__}.{a}" for a in dir(value) if not a.startswith("_"))
    for key, section in (
        ("", schema.Settings),
        ("datasets.", schema.DatasetEntry),
        ("methods.", schema.MethodEntry),
        ("classifier.", schema.ClassifierEntry),
    ):
        yield from (f"key {key}{f.alias or name}" for name, f in section.model_fields.items())
    yield from (f"metric {name}" for name in METRICS)
    for name, method in METHODS.items():
        yield f"method {name}: {method.estimator.__name__}"
        yield from arguments(method.estimator)


def test_the_public_surface_is_the_promised_one():
    """Add to that file to promise more. Never take from it."""
    assert set(surface()) == set((RELEASED / "surface.txt").read_text().splitlines())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_config_and_its_results_open_whole(cli, tmp_path, version):
    folder = RELEASED / f"format-{version}"
    run = read_run(folder / "study")
    for table, name in ((run.scores, "scores.csv"), (run.traces, "traces.csv")):
        assert len(table) == len((folder / "study" / name).read_text().splitlines()) - 1
    stats = json.loads(cli("stats", folder, "--format", "json").stdout)
    assert key_paths(json.loads((folder / "stats.json").read_text())) <= key_paths(stats)
    assert set(stats["one_error"]["ranks"]) == {"wrap", "knn[k=3]", "knn[k=5]", "Ridge"}
    cli("run", folder / "study.yaml", "--out", tmp_path)
    again = read_run(tmp_path / "study")
    assert key_paths(run.info) <= key_paths(again.info)
    assert len(run.scores.drop(columns="value").merge(again.scores)) == len(run.scores)
