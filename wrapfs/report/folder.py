"""Put a report's files in their folder, and remove those that only an earlier report had."""

from collections.abc import Mapping
from pathlib import Path

from wrapfs.notes import Note
from wrapfs.results.files import LOCAL, Content
from wrapfs.results.save import prepare_folder
from wrapfs.results.writer import Writer

_PAGES = ("report.html", "report.md", "report.tex")
_LISTING = f"{LOCAL}/report-files"
_SECONDS_TO_WRITE = 5


class ReportFolder:
    def __init__(self, out: Path, force: bool) -> None:
        """Check the files that every report has, before the work of drawing it."""
        self._out = out
        self._writer = Writer.in_own_folder(out, force)
        self._writer.adopt(self._listed_and_unedited())
        for name in _PAGES:
            self._writer.check(name)

    def write(self, files: Mapping[str, Content]) -> list[Note]:
        """Write the files, and return a note on any that were removed."""
        for name, content in files.items():
            self._writer.check(name, content)
        prepare_folder(self._out)
        self._writer.write(files)
        (self._out / _LISTING).unlink(missing_ok=True)
        others = self._tables_and_figures() - files.keys()
        removed = sum(map(self._writer.remove_own, others))
        text = f"removed {removed} files of the earlier report in {self._out} that this one lacks."
        return [Note("removed-files", text, str(self._out))] if removed else []

    def _tables_and_figures(self) -> set[str]:
        paths = (*self._out.glob("tables/*"), *self._out.glob("figures/*"))
        return {path.relative_to(self._out).as_posix() for path in paths}

    def _listed_and_unedited(self) -> list[str]:
        """Return the files of a report that has no receipts, but a list written just before it."""
        listing = self._out / _LISTING
        if not listing.is_file():
            return []
        latest = listing.stat().st_mtime + _SECONDS_TO_WRITE
        paths = {name: self._out / name for name in listing.read_text("utf-8", "replace").split()}
        return [name for name, p in paths.items() if p.is_file() and p.stat().st_mtime <= latest]
