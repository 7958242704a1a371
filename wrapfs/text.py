"""The one place where a user's file becomes text."""

import codecs
import gzip
import zlib
from pathlib import Path

from wrapfs.errors import InputError

_GZIP = b"\x1f\x8b"


def read_bytes(path: str | Path) -> bytes:
    """Read a plain or gzipped file."""
    try:
        raw = Path(path).read_bytes()
        return gzip.decompress(raw) if raw.startswith(_GZIP) else raw
    except (OSError, EOFError, ValueError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {reason}") from None


def read_text(path: str | Path) -> str:
    """Read a plain or gzipped file: UTF-8, UTF-16 or Western, with every line ending as "\\n"."""
    try:
        text = _decode(read_bytes(path))
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: cannot be read: {error}") from None
    if "\0" in text:
        raise InputError(f"{path}: expected text, found binary data")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
