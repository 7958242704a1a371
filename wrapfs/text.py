"""The one place where a user's file becomes text."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_LE
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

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
UNICODE = "unicode"  # the encoding of a file that takes no such option: UTF-8, or UTF-16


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


def read_text(path: str | Path, encoding: str | None = UNICODE) -> str:
    """Read a plain or compressed file, with every line ending as "\\n".

    An `encoding` of None means that the file has that option, and that the user did not set it.
    """
    try:
        text = _decode(path, read_bytes(path), encoding).removeprefix("\N{BYTE ORDER MARK}")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
    except MemoryError:
        raise memory_error(path) from None
    if "\0" in text:
        raise InputError(f"{path}: expected text, found binary data; save it as UTF-8")
    for number, line in enumerate(lines_of(text) if len(text) > MAX_LINE else (), 1):
        if len(line) - line.endswith("\n") > MAX_LINE:
            limit = f"a line may have at most {MAX_LINE:,} characters"
            raise InputError(f"{path}, line {number}: {limit}")
    return text


def _decode(path: str | Path, raw: bytes, encoding: str | None) -> str:
    unicode = "utf-16" if raw.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"
    is_marked = raw.startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE))
    is_marked &= not raw.startswith(BOM_UTF32_LE)  # which begins like that of UTF-16
    codec = unicode if is_marked or encoding is None or encoding == UNICODE else encoding
    try:
        return raw.decode(codec)
    except UnicodeDecodeError as error:
        line = len(re.findall("\r\n?|\n", raw[: error.start].decode(codec, "replace"))) + 1
        problem = f"expected text in {codec.upper()}, found the byte {raw[error.start]:#04x}"
        advice = "save the file as UTF-8"
        if encoding != UNICODE and not is_marked:
            advice += (
                ", or name its encoding with the option 'encoding': Excel writes cp1252 in "
                "Western Europe and the Americas (--encoding cp1252), and cp1250 in Central Europe"
            )
        raise InputError(f"{path}, line {line}: {problem}; {advice}") from None
    except (LookupError, ValueError):
        problem = f"expected 'encoding' to be one such as cp1252 or gbk, found {encoding!r}"
        raise InputError(f"{path}: {problem}") from None


def lines_of(text: str) -> Iterator[str]:
    """Yield each line with its ending, without a second copy of the text."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))
