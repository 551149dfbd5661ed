import bz2
import gzip
import hashlib
import lzma

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import arena
from arena.text.files import read_text
from arena.text.source import compile_source, hash_source, read_source

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r\xa0\ufeff\x1a"))
WESTERN = st.text(st.characters(codec="cp1252", exclude_characters="\0\r\xa0\x1a"))


def saved(folder, data, name="file.py"):
    (path := folder / name).write_bytes(data)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@given(text=TEXT)
@example(text="")
def test_a_file_with_a_byte_order_mark_reads_as_written(tmp_path, encoding, text):
    assert read_text(saved(tmp_path, f"\ufeff{text}".encode(encoding))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@given(text=TEXT)
@example(text="")
@example(text=" ÅÄÖ ßüñ\n# ÅÄÖ 李雷")
def test_a_file_with_no_mark_reads_as_written(tmp_path, encoding, text):
    assert read_text(saved(tmp_path, f"#{text}".encode(encoding))) == f"#{text}"


@given(WESTERN)
@example("é")
@example("it\u2019s")
@example("\u201cCAFÉ\u201d")
def test_a_windows_file_reads_as_written(tmp_path, text):
    data = f"# {text}".encode("cp1252")
    assume(data.isascii() or "\ufffd" in data.decode(errors="replace"))  # Or else it is UTF-8.
    assert read_text(saved(tmp_path, data)) == f"# {text}"


@pytest.mark.parametrize("data", [b"\x7fELF\x02\0\0\0", "# あ、い".encode("shift_jis")])
def test_a_file_in_no_known_encoding_is_refused(tmp_path, data):
    with pytest.raises(arena.UsageError, match="is not text; save it as UTF-8"):
        read_text(saved(tmp_path, data))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, b"PK\3\4".__add__])
def test_a_compressed_file_is_to_be_unpacked(tmp_path, pack):
    with pytest.raises(arena.UsageError, match="compressed; unpack it"):
        read_text(saved(tmp_path, pack(b"1. e4 e5 *")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(text=TEXT)
def test_source_has_one_text_and_hash_however_it_was_saved(tmp_path, encoding, text):
    path = saved(tmp_path, text.replace("\n", "\r\n").encode(encoding))
    assert read_source(path) == text
    first_releases = hashlib.sha256(hashlib.sha256(text.encode()).digest()).hexdigest()
    assert hash_source([path]) == first_releases


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        ("open = dict(encoding='latin-1')", "utf-8"),
        ("", "utf-8-sig"),
        ("", "utf-16"),
        ("# coding: koi8-r", "koi8-r"),
        ("# coding: cp1251", "utf-16"),
    ],
)
def test_source_compiles_to_the_text_that_was_typed(tmp_path, first_line, encoding):
    names = {}
    exec(compile_source(saved(tmp_path, f"{first_line}\nword = 'ход'".encode(encoding))), names)
    assert names["word"] == "ход"
