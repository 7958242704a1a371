"""What users wrote or stored with a release keeps working."""

import inspect
import json
import re
from pathlib import Path

import click
import pandas as pd
import pytest

import wrapfs
from wrapfs import shipped
from wrapfs.cli import main
from wrapfs.experiment.config import schema
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.methods.builtin import METHODS
from wrapfs.metrics import METRICS, TIME_METRICS
from wrapfs.protocols.registry import PROTOCOLS
from wrapfs.results.manifest import FORMAT_VERSION
from wrapfs.results.read import read_run

RELEASED = Path(__file__).with_name("released")
# The default was an approximation, and is now the exact model. The old value keeps its meaning.
BETTER_DEFAULTS = {
    "AutoWRAP(n_landmarks=2000)": "AutoWRAP(n_landmarks=None)",
    "KernelWRAP(n_landmarks=2000)": "KernelWRAP(n_landmarks=None)",
    "MultiLabelKernelRidge(n_landmarks=2000)": "MultiLabelKernelRidge(n_landmarks=None)",
}


def commands(command, name):
    yield name
    for option in command.params:
        choices = "".join(f" {choice}" for choice in getattr(option.type, "choices", ()))
        yield from (
            f"{name} {flag}{choices}"
            for flag in option.opts + option.secondary_opts
            if flag[0] == "-"
        )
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
    for method in (wrapfs.Results.table, wrapfs.Results.stats, wrapfs.Results.report):
        yield from (f"Results.{argument}" for argument in arguments(method))
    yield from (f"protocol {protocol.name}" for protocol in PROTOCOLS)
    for value in (wrapfs.load_dataset("glass"), wrapfs.Hierarchy({1: 0}), wrapfs.Results()):
        yield from (f"{type(value).__name__}.{a}" for a in dir(value) if not a.startswith("_"))
    for key, section in (
        ("", schema.Settings),
        ("datasets.", schema.DatasetEntry),
        ("methods.", schema.MethodEntry),
        ("classifier.", schema.ClassifierEntry),
        ("metrics.", schema.MetricEntry),
    ):
        yield from (f"key {key}{f.alias or name}" for name, f in section.model_fields.items())
    yield from (f"metric {name}" for name in METRICS | TIME_METRICS)
    for name, method in METHODS.items():
        yield f"method {name}: {method.estimator.__name__}"
        yield from arguments(method.estimator)


def test_the_public_surface_is_the_promised_one():
    """Add to those files to promise more. Never take from them."""
    files = RELEASED.glob("surface*.txt")
    promised = {line for file in files for line in file.read_text().splitlines()}
    assert set(surface()) == {BETTER_DEFAULTS.get(line, line) for line in promised}


def test_a_shipped_config_runs_what_it_did():
    """Only its role may change. A protocol is given data, and must bring all the rest."""
    files = RELEASED.glob("configs*.json")
    promised = {name: keys for f in files for name, keys in json.loads(f.read_text()).items()}
    # llsf has since gained a search, which this config turns off.
    promised["large-second.yaml"]["methods"][0]["grid"] = {}
    today = {}
    for file in shipped.CONFIGS.rglob("*.yaml"):
        data = {"datasets": ["emotions"]} if file.parent.name == "protocols" else {}
        settings = load_config(file, data).settings
        today[file.relative_to(shipped.CONFIGS).as_posix()] = settings.model_dump(
            exclude={"extends", "role", *data}, exclude_defaults=True, by_alias=True
        )
    assert today == promised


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
    old, new = (json.loads((f / "study/run.json").read_text()) for f in (folder, tmp_path))
    assert key_paths(old) <= key_paths(new)
    assert len(run.scores.drop(columns="value").merge(again.scores)) == len(run.scores)


def test_a_config_that_names_no_protocol_means_what_it_did(cli, tmp_path):
    folder = RELEASED / "mixed"
    cli("run", folder / "mixed.yaml", "--out", tmp_path)
    stored, again = (read_run(place / "mixed") for place in (folder, tmp_path))
    assert {name: method.protocol for name, method in again.manifest.methods.items()} == {
        **dict.fromkeys(["fisher", "SelectKBest", "relief", "all-features"], "selection"),
        **dict.fromkeys(["ridge", "KNeighborsClassifier", "mlknn"], "classification"),
    }
    newer = {"scores": True, "datasets": {"__all__": {"cardinality", "label_sets", "depth"}}}
    assert again.manifest.model_dump(exclude=newer) == stored.manifest.model_dump(exclude=newer)
    same_metrics = again.scores[again.scores["metric"].isin(stored.scores["metric"])]
    pd.testing.assert_frame_equal(same_metrics.reset_index(drop=True), stored.scores, atol=1e-6)
    printed = json.loads(cli("stats", folder / "mixed", "--format", "json").stdout)
    for metric, entry in json.loads((folder / "stats.json").read_text()).items():
        for key in ("ranks", "control", "convention", "win_tie_loss", "verdict"):
            assert printed[metric][key] == entry[key]
