import bz2
import gzip
import lzma

import pytest

from wrapfs import InputError, load_dataset, text
from wrapfs.experiment.config.yaml_file import read_yaml

PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.fixture
def read(tmp_path):
    def read(raw, encoding=None):
        (tmp_path / "a").write_bytes(raw)
        return text.read_text(tmp_path / "a", encoding)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("content", ["", "é", "x,c\n1,€\n2,猫"])
def test_unicode_needs_no_option(read, content, encoding):
    assert read(content.encode(encoding)) == content


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("word", "encoding"),
    [("élevé", "cp1252"), ("żółw", "cp1250"), ("男", "gbk"), ("кошка", "cp1251")],
)
def test_another_encoding_must_be_named(read, word, encoding, ending):
    content = f"x,c\n1,a\n2,{word}\n"
    raw = content.replace("\n", ending).encode(encoding)
    assert read(raw, encoding) == content
    with pytest.raises(InputError, match=r"line 3: .*UTF-8.*'encoding'.*--encoding cp1252"):
        read(raw)


def test_a_config_is_unicode_whatever_it_says_of_its_data(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_bytes("encoding: cp1252\ntarget: espèce".encode())
    assert read_yaml(path).content["target"] == "espèce"
    path.write_bytes("encoding: cp1252\ntarget: espèce".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: .*0xe8; save the file as UTF-8$"):
        read_yaml(path)


@pytest.mark.parametrize("encoding", ["utf-8", "klingon", "hex"])
def test_a_wrong_encoding_is_refused(read, encoding):
    with pytest.raises(InputError, match=f"(?i)(?=.*'encoding').*{encoding}"):
        read(b"caf\xe9", encoding)


def test_a_line_has_a_limit(read, monkeypatch):
    monkeypatch.setattr(text, "MAX_LINE", 3)
    assert read(b"abc\r\nabc") == "abc\nabc"
    with pytest.raises(InputError, match="line 2: a line may have at most 3 "):
        read(b"abc\nabcd\n")


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files(tmp_path, monkeypatch, suffix):
    path = tmp_path / f"toy.csv{suffix}"
    packed = PACKERS[suffix](b"x,c\n1,a\n") + PACKERS[suffix](b"2,b\n")
    path.write_bytes(packed)
    data = load_dataset(path, target="c")
    assert (data.name, data.X.tolist()) == ("toy", [[1], [2]])
    path.write_bytes(packed[:20])
    with pytest.raises(InputError, match="cannot be read"):
        text.read_bytes(path)
    monkeypatch.setattr(text, "MAX_BYTES", 1000)
    path.write_bytes(PACKERS[suffix](bytes(1001)))
    with pytest.raises(InputError, match="at most 1,000 bytes"):
        text.read_bytes(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_outweighs_an_encoding_meant_for_another_file(read, encoding):
    assert read("espèce".encode(encoding), "cp1252") == "espèce"
