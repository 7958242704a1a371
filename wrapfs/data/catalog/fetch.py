"""Getting a catalog set's files: from this machine if they are here, else into the cache."""

import os
from pathlib import Path

from wrapfs.data import catalog


def would_download(entry: catalog.Entry) -> bool:
    """Return whether `fetch` would go to the network."""
    if _offline() or catalog.places(entry):
        return False
    return all(file.url or catalog.find(entry, file) for file in entry.files)


def _offline() -> bool:
    return os.environ.get("WRAPFS_OFFLINE", "") not in ("", "0")


def fetch(entry: catalog.Entry) -> list[Path]:
    """Return the entry's files, and download any that are absent. Raises `catalog.Unavailable`."""
    try:
        return catalog.locate(entry)
    except catalog.Unavailable:
        absent = [file for file in entry.files if not catalog.find(entry, file)]
        if not all(file.url for file in absent):
            raise
    if _offline():
        raise catalog.unavailable(entry, "WRAPFS_OFFLINE forbids downloading it")

    from wrapfs.data.catalog.download import DownloadError, download

    for file in absent:
        try:
            download(file, catalog.cache_folder() / entry.name)
        except DownloadError as error:
            raise catalog.unavailable(entry, f"downloading {file.name} failed ({error})") from error
    return catalog.locate(entry)
