import inspect

import pytest
from pydantic import ValidationError

from wrapfs import InputError, load_dataset
from wrapfs.cli.datasets import info
from wrapfs.data.options import OPTIONS
from wrapfs.experiment.config.schema import DatasetEntry


def test_configs_commands_and_python_have_the_same_options():
    names = [option.name for option in OPTIONS]
    assert list(inspect.signature(load_dataset).parameters) == ["source", *names]
    assert [parameter.name for parameter in info.params] == ["data", *names]
    assert set(names) < DatasetEntry.model_fields.keys()
    assert "\nlabel_file : str or Path, optional\n    A second table" in load_dataset.__doc__


@pytest.mark.parametrize("option", [{"sample": 1}, {"labels": 0}, {"labels": []}])
def test_a_config_refuses_what_python_refuses(option):
    (name,) = option
    with pytest.raises(InputError, match=f"expected '{name}' to be"):
        load_dataset("glass", **option)
    with pytest.raises(ValidationError, match=f"expected '{name}' to be"):
        DatasetEntry(name="glass", **option)


def test_a_wrong_keyword_or_path_is_refused():
    with pytest.raises(TypeError, match="lables"):
        load_dataset("glass", lables=2)
    with pytest.raises(InputError, match="'tree' to be a path"):
        load_dataset("glass", tree=3)
