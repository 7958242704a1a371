"""Downloading one published file, so that it appears whole and checked or not at all."""

import ssl
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch
import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn
from urllib3 import exceptions
from urllib3.util import Retry

from wrapfs.data.catalog import File

CONNECT_SECONDS = 5.0
SILENCE_SECONDS = 20.0
MAX_WAIT_SECONDS = 30.0
UNREACHABLE_SECONDS = 60.0
_BUSY = (408, 429, *range(500, 600))

# The wording for each kind of error, the most specific first.
_CAUSES: dict[type[Exception], str] = {
    ssl.SSLCertVerificationError: "the certificate of {host} cannot be verified: "
    "{error.verify_message}; if your network has its own certificate authority, set "
    "REQUESTS_CA_BUNDLE to its file",
    requests.HTTPError: "the server answered HTTP {error.response.status_code}",
    exceptions.ProxyError: "cannot connect to {host} through the proxy",
    exceptions.ConnectTimeoutError: "cannot connect to {host}",  # also refused, or an unknown host
    exceptions.SSLError: "no secure connection to {host}",
    exceptions.ReadTimeoutError: "the server sent nothing for too long",
    exceptions.ProtocolError: "the connection was cut",
}
_NO_CONNECTION = (exceptions.ProxyError, exceptions.ConnectTimeoutError)

# Until when to leave a host alone, and why: twenty missing sets then wait for one time-out.
_unreachable: dict[str, tuple[float, str]] = {}


class DownloadError(Exception):
    """A failed download. The message is the cause, in a few words."""


class _CappedRetry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        return min(super().parse_retry_after(retry_after), MAX_WAIT_SECONDS)


_RETRY = _CappedRetry(
    total=2, connect=0, other=0, status_forcelist=_BUSY, backoff_factor=1, raise_on_status=False
)


def download(file: File, folder: Path) -> None:
    """Download `file` into `folder`, trying again where that may help. Raises `DownloadError`."""
    if not (file.sha256 or file.git_blob_sha1):
        raise DownloadError("the catalog has no hash to check it by")
    host = urlsplit(str(file.url)).netloc
    until, cause = _unreachable.get(host, (0.0, ""))
    if cause and time.monotonic() < until:
        raise DownloadError(cause)
    print(f"Downloading {file.url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # pooch cannot check a git blob id, so it would take a damaged file in `folder` for good.
        with TemporaryDirectory(prefix=".", dir=folder) as staging:
            receive = partial(_receive, file, host)
            staged = pooch.retrieve(file.url, None, file.name, staging, downloader=receive)
            Path(staged).replace(folder / file.name)
    except (requests.RequestException, ValueError) as error:
        raise _failure(error, host) from error
    except OSError as error:
        raise DownloadError(
            f"cannot write to {folder}: {error.strerror}; set WRAPFS_CACHE to another folder"
        ) from error


def _receive(file: File, host: str, url: str, output: str, _: pooch.Pooch) -> None:
    """Write the file to `output` for pooch, with a progress bar, and check its hash."""
    console = Console(stderr=True)
    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    bar_id = bar.add_task(file.name, total=file.bytes)
    Path(output).unlink()  # pooch made it for its owner alone, and a cache may have other readers
    with requests.Session() as session, Path(output).open("w+b") as content, bar:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=_RETRY))
        try:
            response = session.get(url, stream=True, timeout=(CONNECT_SECONDS, SILENCE_SECONDS))
            response.raise_for_status()
        except (OSError, ValueError) as error:  # such as a missing file of certificates
            raise _failure(error, host) from error
        for block in response.iter_content(1 << 16):
            bar.advance(bar_id, content.write(block))
        if not file.matches(content):
            raise DownloadError("its hash is not the catalog's")


def _failure(error: Exception, host: str) -> DownloadError:
    """Put an error into a few words, and remember a host that cannot be reached."""
    chain: list[BaseException] = [error]
    while inner := chain[-1].__cause__ or chain[-1].__context__:
        chain.append(inner)
    for kind, wording in _CAUSES.items():
        if found := next((link for link in chain if isinstance(link, kind)), None):
            cause = wording.format(host=host, error=found)
            if kind in _NO_CONNECTION:
                _unreachable[host] = time.monotonic() + UNREACHABLE_SECONDS, cause
            return DownloadError(cause)
    return DownloadError(str(error))
