"""`wrapfs datasets`."""

from collections.abc import Iterable, Iterator
from typing import Any

import click

from wrapfs.cli.options import data_options, data_source
from wrapfs.doubts import Doubt
from wrapfs.errors import InputError, unknown
from wrapfs.terminal import show, tell


@click.group()
def datasets() -> None:
    """List and download the data sets known by name, and describe any data set."""


@datasets.command("list")
def list_sets() -> None:
    """List the catalog, and where each set is at hand."""
    from tabulate import tabulate

    from wrapfs.data import catalog

    rows = []
    for name, entry in catalog.entries().items():
        absent = "no" if all(file.url for file in entry.files) else "no (no public address)"
        place = ", ".join(catalog.places(entry)) or absent
        labels = entry.labels or entry.leaves
        rows.append((name, entry.kind, entry.rows, entry.features, labels, place))
    show(tabulate(rows, ("name", "kind", "rows", "features", "labels/leaves", "at hand")))
    tell(f"The cache is {catalog.cache_folder()}")


@datasets.command()
@click.argument("data", metavar="DATA...", nargs=-1, required=True)
@data_options
def info(data: tuple[str, ...], **reading: Any) -> None:
    """Describe each of DATA: catalog names, or files. Parts of one set are stacked."""
    from wrapfs.data import catalog

    names = [source for source in data if source in catalog.entries()]
    files = tuple(source for source in data if source not in names)
    descriptions = [_describe((name,), reading) for name in dict.fromkeys(names)]
    if len(files) == 1:
        descriptions.append(_describe(files, reading))
    elif files:
        descriptions += _describe_files(files, reading)
    show("\n\n".join(descriptions))


def _describe_files(files: tuple[str, ...], reading: dict[str, Any]) -> list[str]:
    """Describe the files as one data set if they can be stacked, and otherwise each alone."""
    try:
        descriptions = [_describe(files, reading)]
    except InputError as error:
        descriptions = [_describe((file,), reading) for file in files]
        tell(f"Note: each file is described alone, as they cannot be stacked: {error}")
    else:
        tell(f"Note: the {len(files)} files are stacked, as parts of one data set.")
    return descriptions


def _describe(data: tuple[str, ...], reading: dict[str, Any]) -> str:
    from collections import Counter

    from tabulate import tabulate

    from wrapfs.data.load import load_dataset
    from wrapfs.data.profile import figures, findings
    from wrapfs.data.target import Classes
    from wrapfs.report.renderers.class_tree import draw_tree

    dataset = load_dataset(data_source(data), **reading)
    target = dataset.target
    parts = [
        f"{dataset.name}: {'one class per row' if isinstance(target, Classes) else 'multi-label'}",
        tabulate(figures(dataset).items(), tablefmt="plain", disable_numparse=True),
    ]
    if dataset._doubts:
        parts += ["To settle before a run", "\n".join(_doubt_lines(dataset._doubts))]
    if found := findings(dataset):
        parts += ["Worth knowing", "\n".join(f"- {finding}" for finding in found)]
    if isinstance(target, Classes):
        counts = {node: str(count) for node, count in Counter(dataset.y.tolist()).items()}
        parts += ["The class tree, with each class's rows", draw_tree(target.hierarchy, counts)]
    return "\n\n".join(parts)


def _doubt_lines(doubts: Iterable[Doubt]) -> Iterator[str]:
    for doubt in doubts:
        yield f"- {doubt.note}"
        for remedy in doubt.remedies:
            yield from remedy.as_advice(as_flag=True)


@datasets.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.pass_context
def download(ctx: click.Context, names: tuple[str, ...]) -> None:
    """Download the named sets, or all that are missing and have a public address."""
    from wrapfs.data import catalog
    from wrapfs.data.catalog.fetch import fetch

    entries = catalog.entries()
    for name in names:
        if name not in entries:
            raise InputError(unknown("data set", name, entries))
    failed = []
    for name in dict.fromkeys(names or entries):
        entry = entries[name]
        if places := catalog.places(entry):
            tell(f"{name}: already at hand ({', '.join(places)})")
        elif not names and not all(file.url for file in entry.files):
            tell(f"Skipped: {catalog.unavailable(entry)}")
        else:
            try:
                fetch(entry)
            except catalog.Unavailable as error:
                tell(f"Error: {error}")
                failed.append(name)
            else:
                tell(f"{name}: saved in {catalog.cache_folder() / name}")
    if failed:
        tell(f"Not downloaded: {', '.join(failed)}")
        ctx.exit(1)
