"""A run.json that is not as written gets one line, whichever key is wrong."""

import json
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from wrapfs import InputError
from wrapfs.results.manifest import read_manifest

STORED = Path(__file__).parents[1] / "released/format-1/study"
NEEDED = {
    (): "format_version role config datasets methods failed scores",
    ("config",): "datasets methods folds repeats seed stratify nominal",
    ("datasets", "glass"): "task catalog rows features labels data_hash split_hash folds notes",
    ("datasets", "glass", "folds", 0): "repeat fold train test",
    ("methods", "wrap"): "task reference stock params grid sweep scaling fits",
    ("methods", "wrap", "fits", 0): "dataset repeat fold chosen notes",
}
PATHS = [(*parents, key) for parents, keys in NEEDED.items() for key in keys.split()]
NEEDED_SINCE_FORMAT_2 = [
    *(("datasets", "glass", key) for key in ("sample_of", "own_split", "partial")),
    ("methods", "wrap", "protocol"),
]


def damaged(folder, path, value=..., version=1):
    """Copy the stored run in one of the formats, with a key changed or, by default, deleted."""
    file = STORED / "run.json"
    content = json.loads(file.read_text() if version == 1 else read_manifest(file).as_json())
    parent = reduce(getitem, path[:-1], content)
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    (folder / "run.json").write_text(json.dumps(content))
    return folder / "run.json"


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("value", [..., None, 1.5], ids=["missing", "null", "a number"])
def test_every_key_is_checked(tmp_path, value, version):
    for path in PATHS if version == 1 else PATHS + NEEDED_SINCE_FORMAT_2:
        if value is None and path[-1] == "sample_of":
            continue  # null means that it is no sample
        with pytest.raises(InputError, match=r"run\.json: expected") as caught:
            read_manifest(damaged(tmp_path, path, value, version))
        assert ".".join(map(str, path)) in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize("command", ["stats", "compare", "report"])
@pytest.mark.parametrize(
    "path, value, message",
    [
        (("methods", "wrap", "stock"), ..., "lacks the key 'methods.wrap.stock'"),
        (("datasets", "emotions"), ..., "'datasets' lacks 'emotions'"),
        (("methods", "wrap", "protocol"), "future", "unknown protocol 'future'"),
    ],
)
def test_each_command_gives_one_line(project, cli, command, path, value, message):
    damaged(project / "run", path, value)
    (line,) = cli(command, "run", status=2).stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    "version, notes, message",
    [
        (1, "text", "'datasets.glass.notes' is 'text': input should be a valid list"),
        (1, [3], "'datasets.glass.notes.0' is 3: input should be a valid string"),
        (2, ["text"], "'datasets.glass.notes.0' is 'text': input should be a valid dictionary"),
        (2, [{"text": "a"}], "lacks the key 'datasets.glass.notes.0.code'"),
        (2, [{"code": "a", "text": 3}], "'datasets.glass.notes.0.text' is 3"),
    ],
)
def test_a_damaged_note_is_named(tmp_path, version, notes, message):
    with pytest.raises(InputError, match=message):
        read_manifest(damaged(tmp_path, ("datasets", "glass", "notes"), notes, version))


@pytest.mark.parametrize("content", ["[]", "null", "1"])
def test_json_that_is_no_dictionary_is_refused(tmp_path, content):
    (tmp_path / "run.json").write_text(content)
    with pytest.raises(InputError, match="not a dictionary"):
        read_manifest(tmp_path / "run.json")


def test_a_note_keeps_its_code_and_subject(tmp_path):
    record = {"code": "constant-feature", "subject": "age", "text": "'age' never varies"}
    manifest = read_manifest(damaged(tmp_path, ("datasets", "glass", "notes"), [record], 2))
    (note,) = manifest.datasets["glass"].notes
    assert (note.code, note.subject, note) == tuple(record.values())
    assert json.loads(manifest.as_json())["datasets"]["glass"]["notes"] == [record]
