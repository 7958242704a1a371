"""The one place where a user's file becomes text."""

import bz2
import gzip
import io
import lzma
import math
import re
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from wrapfs.errors import InputError
from wrapfs.files_read import record_file

MAX_BYTES = 2_000_000_000  # once decompressed
MAX_LINE = 20_000_000
BLOCK = 1 << 20
MAX_DEFLATE_RATIO = 1032  # deflate's highest ratio
COMPRESSED = (".gz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # by preference, as nearly any bytes fit the last
# charset_normalizer finds as much chaos in "élevé" or "0.1±0.2" as in misread Chinese, but only
# other scripts have whole words with no ASCII letter.
_FOREIGN_WORD = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80-\x9f\xa1-\xff]{2,}+(?![A-Za-z])")


def read_bytes(path: str | Path) -> bytes:
    """Read a plain or compressed file."""
    record_file(path)
    try:
        check_size(path, Path(path).stat().st_size)
        return _decompress(path, Path(path).read_bytes())
    except InputError:
        raise
    except MemoryError:
        raise memory_error(path) from None
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {reason}") from None


def unpacked(path: Path) -> Path:
    """The path less any suffix of compression."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path


def check_size(path: str | Path, size: int, cause: str = "") -> None:
    if size > MAX_BYTES:
        limit = f"a file may hold at most {MAX_BYTES:,} bytes, once decompressed"
        raise InputError(f"{path}: {cause}{limit}")


def memory_error(path: str | Path) -> InputError:
    return InputError(f"{path}: there is not enough memory to read it")


def _decompress(path: str | Path, raw: bytes) -> bytes:
    """Measure first and keep nothing, so that refusing a file takes no memory."""
    opener = next((opener for magic, opener in _OPENERS.items() if re.match(magic, raw)), None)
    if opener is None:
        return raw
    # gzip ends with the size of its last member, modulo 4 GiB: enough to refuse, not to pass.
    stated_size = int.from_bytes(raw[-4:], "little")
    if opener is gzip.open and stated_size < MAX_DEFLATE_RATIO * len(raw):
        check_size(path, stated_size, "is cut short, or too large: ")
    with opener(io.BytesIO(raw)) as stream:
        while stream.read(BLOCK):
            check_size(path, stream.tell())
        size = stream.tell()
        stream.seek(0)
        return stream.read(size)


def read_text(path: str | Path, encoding: str | None = None) -> str:
    """Read a plain or compressed file, with every line ending as "\\n"."""
    try:
        return "".join(decode_lines(path, read_bytes(path), encoding))
    except MemoryError:
        raise memory_error(path) from None


def decode_lines(path: str | Path, raw: bytes, encoding: str | None = None) -> Iterator[str]:
    """The lines of the file that holds `raw`. By default it is UTF-8, UTF-16 or Windows-1252."""
    encoding = encoding or find_encoding(path, raw)
    try:
        stream = io.TextIOWrapper(io.BytesIO(raw), encoding)
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
            if "\0" in line:
                raise InputError(f"{path}: expected text, found binary data")
            if len(line) > MAX_LINE and not line.endswith("\n"):
                limit = f"a line may have at most {MAX_LINE:,} characters"
                raise InputError(f"{path}, line {number}: {limit}")
            yield line.removeprefix("\N{BYTE ORDER MARK}")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read with 'encoding' {encoding!r}: {error}") from None


def find_encoding(path: str | Path, raw: bytes) -> str:
    if raw.isascii():  # spares a large table a decoded copy
        return "ascii"
    matches = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and _has_foreign_word(raw, match.chaos)):
        raise InputError(
            f"{path}: expected text in UTF-8, UTF-16 or Windows-1252, found another encoding or "
            "binary data; save it as UTF-8 or, for a data set, give the option 'encoding'"
        )
    return match.encoding


def _has_foreign_word(raw: bytes, chaos: float) -> bool:
    """Counting different bytes spares "€€". Many numbers dilute the chaos of any script to 0."""
    fewest = 2 if chaos else 4
    return any(len(set(word)) >= fewest for word in _FOREIGN_WORD.findall(raw))
