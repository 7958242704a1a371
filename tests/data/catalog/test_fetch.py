import errno
import shutil
import socket
import ssl
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.data.catalog.loopback import ARFF, serving
from wrapfs.data import catalog
from wrapfs.data.catalog import Unavailable, download
from wrapfs.data.catalog.fetch import fetch
from wrapfs.data.load import load_dataset

BLOB = "04483f4a69689e6fd8a10db6f5f3f059478eb8e8"  # from git hash-object


@pytest.fixture
def server(tmp_path, monkeypatch):
    with serving(tmp_path, monkeypatch) as server:
        yield server


def put(path, content=ARFF):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("hashes", [{}, {"git_blob_sha1": BLOB}])
def test_a_set_is_downloaded_once(server, hashes, capsys):
    server.add("toy", **hashes)
    for _ in range(2):
        assert load_dataset("toy").X.tolist() == [[0.5], [2]]
    assert (len(server.requests), server.cached()) == (1, ["toy.arff"])
    out, err = capsys.readouterr()
    assert not out and "Downloading" in err


def test_a_terminal_gets_a_progress_bar(server, monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    fetch(server.add("toy", git_blob_sha1=BLOB, bytes=len(ARFF)))
    assert f"{len(ARFF)}/{len(ARFF)} bytes" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "hashes", "cause", "attempts"),
    [
        ("404", {}, "HTTP 404", 1),
        ("503", {}, "HTTP 503", 3),
        ("wrong", {}, "hash is not", 1),
        ("wrong", {"git_blob_sha1": BLOB}, "hash is not", 1),
        ("cut", {}, "was cut", 1),
        ("drop", {}, "was cut", 3),
        ("wait1", {}, "HTTP 429", 3),
        ("waitsoon", {}, "Retry-After", 1),
        ("ok", {"sha256": None}, "no hash", 0),
    ],
)
def test_a_failure_is_explained_and_leaves_nothing(server, script, hashes, cause, attempts):
    entry = server.add("toy", script, **hashes)
    with pytest.raises(Unavailable, match=cause) as error:
        fetch(entry)
    assert f"save {entry.files[0].url} as {server.cache / 'toy' / 'toy.arff'}" in str(error.value)
    assert (len(server.requests), server.cached()) == (attempts, [])


@pytest.mark.parametrize(("script", "attempts"), [("stall", 1), ("mute", 3)])
def test_a_stall_times_out(server, script, attempts, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", 0.1)
    with pytest.raises(Unavailable, match="sent nothing"):
        fetch(server.add("toy", script))
    assert (len(server.requests), server.cached()) == (attempts, [])


def test_a_retry_starts_afresh(server):
    assert fetch(server.add("toy", "drop,503,ok"))[0].read_bytes() == ARFF


@pytest.mark.parametrize(("asked", "waited"), [(7, 7), (86400, 30)])
def test_the_server_says_how_long_to_wait_up_to_a_limit(server, asked, waited):
    assert fetch(server.add("toy", f"wait{asked},ok"))[0].read_bytes() == ARFF
    assert server.pauses == [waited]


def test_a_download_has_the_permissions_of_any_new_file(server, tmp_path):
    assert fetch(server.add("toy"))[0].stat().st_mode == put(tmp_path / "new").stat().st_mode


def test_a_proxy_that_is_down_is_named(server, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.delenv("no_proxy")
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(Unavailable, match=r"cannot connect to \S+ through the proxy"):
            fetch(server.add("toy"))


def test_an_unreachable_host_is_tried_once(server, capsys):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, so that nothing else listens there
        for name in ("a", "b"):
            with pytest.raises(Unavailable, match=rf"cannot connect.*{name}\.arff"):
                fetch(server.add(name, port=closed.getsockname()[1]))
    assert (capsys.readouterr().err.count("Downloading"), server.pauses) == (1, [])


def test_locate_and_offline_mode_never_download(server, monkeypatch):
    entry = server.add("toy")
    with pytest.raises(Unavailable):
        catalog.locate(entry)
    monkeypatch.setenv("WRAPFS_OFFLINE", "1")
    with pytest.raises(Unavailable, match="WRAPFS_OFFLINE"):
        fetch(entry)
    assert not server.requests and not server.cache.exists()


def test_own_copies_come_first_and_only_the_rest_is_downloaded(server, tmp_path, monkeypatch):
    monkeypatch.setenv("WRAPFS_DATA", str(tmp_path / "own"))
    own = put(tmp_path / "own" / "a" / "a.arff", b"another edition")
    put(server.cache / "a" / "a.arff")
    entry = replace(server.add("a"), files=server.add("a").files + server.add("b").files)
    assert fetch(entry) == [own, server.cache / "a" / "b.arff"]
    assert (server.requests, list(own.parent.iterdir())) == (["/ok/b.arff"], [own])
    assert catalog.places(entry) == ["WRAPFS_DATA", "cache"]


def test_a_damaged_file_in_the_cache_is_replaced(server):
    entry = server.add("toy")
    path = put(server.cache / "toy" / "toy.arff", ARFF[:-4])
    with pytest.raises(Unavailable, match="damaged"):
        catalog.locate(entry)
    assert (fetch(entry), path.read_bytes()) == ([path], ARFF)


def test_a_cache_that_cannot_be_made_is_explained(server):
    put(server.cache)
    with pytest.raises(Unavailable, match=r"cannot write.*WRAPFS_CACHE"):
        fetch(server.add("toy"))


@pytest.mark.parametrize(
    ("error", "raised"),
    [(OSError(errno.ENOSPC, "No space"), Unavailable), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_full_disk_or_an_interrupt_leaves_nothing(server, monkeypatch, error, raised):
    def fail(file, content):
        raise error

    monkeypatch.setattr(catalog.File, "matches", fail)
    with pytest.raises(raised):
        fetch(server.add("toy"))
    assert server.cached() == []


def test_every_address_has_a_hash():
    files = [file for entry in catalog.entries().values() for file in entry.files]
    assert all(file.sha256 or file.git_blob_sha1 for file in files if file.url)


def test_the_catalog_is_light_to_import():
    code = (
        "import sys, wrapfs.data.catalog as c; c.entries();"
        "assert not {'pooch', 'requests', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=60)


def over_https(entry):
    (file,) = entry.files
    return replace(entry, files=(replace(file, url=file.url.replace("http:", "https:")),))


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_certificate_failure_is_named_and_not_retried(server, tmp_path):
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=toy -keyout key -out certificate"
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    accept = server.get_request

    def accept_securely():
        connection, address = accept()
        return context.wrap_socket(connection, server_side=True), address

    server.get_request = accept_securely
    with pytest.raises(Unavailable, match=r"certificate of 127\S+ cannot be verified: self.signed"):
        fetch(over_https(server.add("toy")))
    assert server.pauses == []


def test_a_missing_file_of_certificates_is_not_blamed_on_the_cache(server, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "absent.pem")
    with pytest.raises(Unavailable, match=r"certificate bundle.*absent\.pem"):
        fetch(over_https(server.add("toy")))
