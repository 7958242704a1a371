"""Finished tasks on disk, by fingerprint. An entry is plain arrays and JSON, never a pickle."""

import io
import json
from pathlib import Path

import numpy as np

from wrapfs.experiment.task import Outcome
from wrapfs.results.files import write_atomically
from wrapfs.results.run import LOCAL


class Cache:
    def __init__(self, out: Path) -> None:
        self._folder = out / LOCAL / "cache"

    def load(self, key: str) -> Outcome | None:
        """None if the entry is absent or damaged; the archive's checksums find any damage."""
        try:
            with (self._folder / f"{key}.npz").open("rb") as file:
                arrays = dict(np.load(file, allow_pickle=False))
            about = json.loads(arrays.pop("about").item())
            whole = about["key"] == key and about["arrays"] == list(arrays)
            return Outcome(arrays, about["record"], about["seconds"]) if whole else None
        except Exception:  # a broken archive can raise nearly anything
            return None

    def store(self, key: str, outcome: Outcome) -> None:
        about = {"key": key, "arrays": list(outcome.arrays), "record": outcome.record}
        text = json.dumps(about | {"seconds": outcome.seconds}, default=repr)
        content = io.BytesIO()
        np.savez(content, about=text, **outcome.arrays)  # type: ignore[arg-type]
        self._folder.mkdir(parents=True, exist_ok=True)
        write_atomically(self._folder / f"{key}.npz", content.getvalue())
