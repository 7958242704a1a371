from pathlib import Path

import numpy as np
import pytest

from wrapfs import InputError, load_dataset

ROWS = '{"u": 1.234, "v": 2, "t": ["a, b"]}\n\n{"t": [], "u": 1e-300}\n'


def test_keys_are_columns_in_any_order(project):
    Path("t.ndjson").write_text(ROWS + '{"v": 7, "u": null, "t": ["c", "a, b"]}')
    data = load_dataset("t.ndjson", labels=["t"])
    np.testing.assert_equal(data.X, [[1.234, 2], [1e-300, np.nan], [np.nan, 7]])
    assert (data.label_names, data.y.tolist()) == (("a, b", "c"), [[1, 0], [0, 0], [1, 1]])


@pytest.mark.parametrize(
    ("line", "message"),
    [("[1]", "one JSON object"), ('{"u": ', "one JSON object"), ('{"u": 1}', "missing")],
)
def test_a_bad_line_is_named(project, line, message):
    Path("t.jsonl").write_text(ROWS + line)
    with pytest.raises(InputError, match=f"line 4: .*{message}"):
        load_dataset("t.jsonl", labels=["t"])


def test_accents_are_composed_and_a_cut_emoji_is_read(project):
    Path("t.jsonl").write_text('{"e\\u0301": 1, "c": "e\\u0301"}\n{"c": "a\\ud83d"}')
    data = load_dataset("t.jsonl", target="c")
    assert (data.feature_names, data.y.tolist()) == (("é",), ["é", "a?"])
