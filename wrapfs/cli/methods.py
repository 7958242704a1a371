"""`wrapfs methods`."""

import json
import textwrap

import click

from wrapfs.terminal import show


@click.command()
def methods() -> None:
    """List the methods, with their parameters, defaults and citations."""
    from wrapfs.experiment.config.schema import MethodEntry
    from wrapfs.experiment.methods.builtin import METHODS
    from wrapfs.experiment.methods.placement import protocols_of
    from wrapfs.experiment.methods.resolve import resolve

    for name, method in METHODS.items():
        (entrant,) = resolve(MethodEntry(method=name))
        record = entrant.describe()
        details = {
            "protocol": ", ".join(each.name for each in protocols_of(method.estimator())),
            "params": record.params,
            "grid": record.grid,
            "scaling": record.scaling,
            "citation": method.citation,
        }
        show(f"{name}: {method.summary}")
        for key, value in details.items():
            text = value if isinstance(value, str) else json.dumps(value).replace('"', "")
            if value:
                show(textwrap.fill(f"  {key}: {text}", 100, subsequent_indent="    "))
        show("")
