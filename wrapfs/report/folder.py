"""Put a report's files in their folder."""

from pathlib import Path

from wrapfs.notes import Note
from wrapfs.results.files import LOCAL, write_atomically
from wrapfs.results.save import prepare_folder


class ReportFolder:
    def __init__(self, out: Path, force: bool) -> None:
        prepare_folder(out)
        self._out = out
        self._force = force

    def write(self, files: dict[str, str | bytes]) -> list[Note]:
        """Write the files, remove any others of an earlier report, and return a note on those."""
        out = self._out
        listing = out / LOCAL / "report-files"
        earlier = listing.read_text().split() if listing.is_file() else []
        found = {
            f.relative_to(out).as_posix() for f in (*out.glob("tables/*"), *out.glob("figures/*"))
        }
        stale = found.intersection(earlier) - files.keys()
        for name in stale:
            (out / name).unlink()
        write_atomically(listing, "\n".join(files))
        for name, content in files.items():
            (out / name).parent.mkdir(exist_ok=True)
            write_atomically(out / name, content)
        text = f"removed {len(stale)} files of the earlier report in {out} that this one lacks."
        return [Note("removed-files", text, str(out))] if stale else []
