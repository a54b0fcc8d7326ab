"""The one reader and the one writer of users' files."""

import os
import subprocess
import sys

import pytest

from jit_context import user_files
from jit_context.errors import JitError

TEXTS = ["café", "It’s", "—force", "x=é", "mode: “block”\n", "Größe über\n\nÇa coûte 5 € à l'hôtel\n", "+AGE- a+b-", ""]
SAVED_AS = [
    ("utf-8", ""),
    ("utf-8", "\ufeff"),
    ("utf-16-le", "\ufeff"),
    ("utf-16-be", "\ufeff"),
    ("utf-32-le", "\ufeff"),
    ("cp1252", ""),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("encoding", "mark"), SAVED_AS)
def test_a_file_is_read_and_written_back_as_it_was_saved(tmp_path, encoding, mark, line_end):
    path = tmp_path / "notes.md"
    for text in TEXTS:
        path.write_bytes((mark + text.replace("\n", line_end)).encode(encoding))
        assert user_files.read(path).text == text
    path.write_bytes(f"{mark}café{line_end}".encode(encoding))
    assert user_files.read(path).encoding == encoding
    user_files.write({path: "café\nthé\n"})
    assert path.read_bytes() == f"{mark}café{line_end}thé{line_end}".encode(encoding)


@pytest.mark.parametrize(
    "data", [b"\x89PNG\r\n\x1a\n\0\0", "plain".encode("utf-16-le"), "café\n".encode() + b"it\x92s", b"\xff\xfea"]
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data):
    (tmp_path / "a.md").write_bytes(data)
    with pytest.raises(user_files.Unreadable, match=r"a\.md: .*Save it as UTF-8"):
        user_files.read(tmp_path / "a.md")


def test_mixed_line_ends_stay_with_their_lines(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"a\r\nb\nc\r\n")
    user_files.write({path: "a\nnew\nb\nc\n"})
    assert path.read_bytes() == b"a\r\nnew\r\nb\nc\r\n"


def test_mode_symlink_and_hard_link_are_kept(tmp_path):
    private, link, linked, other_name = (tmp_path / name for name in "abcd")
    private.write_text("old")
    private.chmod(0o640)
    link.symlink_to("a")
    linked.write_text("a longer old text")
    os.link(linked, other_name)
    user_files.write({link: "new", linked: "short"})
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "new", 0o640)
    assert other_name.read_text() == "short"
    assert not list(tmp_path.glob(".*"))


def test_a_failure_half_way_is_undone(tmp_path, monkeypatch):
    first, last = tmp_path / "first", tmp_path / "last"
    first.write_text("old")
    replace = os.replace

    def fail_on_the_last(draft, path):
        if path == last:
            raise OSError(5, "Input/output error")
        replace(draft, path)

    monkeypatch.setattr(os, "replace", fail_on_the_last)
    with pytest.raises(JitError, match="Nothing was changed"):
        user_files.write({first: "new", tmp_path / "folder/file": "new", last: "new"})
    assert first.read_text() == "old"
    assert set(os.listdir(tmp_path)) - {"home"} == {"first"}


def test_a_line_typed_since_the_file_was_read_is_not_lost(tmp_path):
    path = tmp_path / "a"
    absent = user_files.read(path, missing_ok=True)
    path.write_text("typed")
    with pytest.raises(JitError, match="changed while"):
        user_files.write({path: "ours"}, as_read=[absent])
    assert path.read_text() == "typed"


def test_a_letter_that_the_encoding_lacks_stops_the_write(tmp_path):
    path = tmp_path / "a"
    path.write_bytes(b"caf\xe9")
    with pytest.raises(JitError, match="Save it as UTF-8"):
        user_files.write({path: "café →"})
    assert path.read_bytes() == b"caf\xe9"


def test_the_lock_keeps_another_process_out_and_may_be_taken_again(tmp_path):
    other = "import sys, jit_context.user_files as files\nwith files.locked(sys.argv[1], 0): pass"
    with user_files.locked(tmp_path), user_files.locked(tmp_path):
        refused = subprocess.run([sys.executable, "-c", other, tmp_path], capture_output=True, text=True)
    assert "Another jit command" in refused.stderr
    assert subprocess.run([sys.executable, "-c", other, tmp_path]).returncode == 0
