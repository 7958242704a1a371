"""`wrapfs methods`."""

import json
import textwrap

import click

from wrapfs.cli.output import show


@click.command()
def methods() -> None:
    """List the methods, with their parameters, defaults and citations."""
    from wrapfs.experiment.methods import METHODS
    from wrapfs.experiment.recipe import resolve
    from wrapfs.experiment.schema import MethodEntry

    for name, method in METHODS.items():
        settings = resolve(MethodEntry.model_validate(name))[0].describe()
        show(f"{name}: {method.summary}")
        for key in ("params", "grid", "scaling", "citation"):
            value = method.citation if key == "citation" else settings[key]
            if value:
                text = value if isinstance(value, str) else json.dumps(value).replace('"', "")
                show(
                    textwrap.fill(text, 100, initial_indent=f"  {key}: ", subsequent_indent=" " * 4)
                )
        show("")
