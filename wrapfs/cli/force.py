"""The option of every command that writes."""

import click

force_option = click.option(
    "--force",
    is_flag=True,
    help="Replace files that wrapfs did not write, or that were edited since. Never an input.",
)
