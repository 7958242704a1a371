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
        protocols = protocols_of(method.estimator())
        other_scalings = [
            f"{each.scaling} under {each.name}"
            for each in protocols
            if not method.scaling and each.scaling != record.scaling
        ]
        details = {
            "protocol": ", ".join(each.name for each in protocols),
            "params": record.params,
            "grid": record.grid,
            "scaling": "; ".join([record.scaling, *other_scalings]),
            "citation": method.citation,
        }
        show(f"{name}: {method.summary}")
        for key, value in details.items():
            text = value if isinstance(value, str) else json.dumps(value).replace('"', "")
            if value:
                show(textwrap.fill(f"  {key}: {text}", 100, subsequent_indent="    "))
        show("")
