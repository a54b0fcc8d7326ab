"""Turn a file's bytes into text, however it was saved, and turn new text into bytes that are saved the same way."""

import os
import re
import stat
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from pathlib import Path

from jit_context.errors import JitError

MOST_BYTES = 64 << 20
_MARK = "\ufeff"
# Given every code page to choose from, the library takes a short Western text for Chinese or Urdu.
_OTHER_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
_LINE_END = re.compile(r"\r\n|\r|\n")
_NOT_TEXT = "It is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."


class Unreadable(JitError):
    """A file is not text that we can read. `reason` says why, without the path."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path}: {reason}" if path.name else reason)
        self.reason = reason


@dataclass(frozen=True)
class TextFile:
    path: Path
    data: bytes  # as on disk
    text: str  # with "\n" at the end of each line, and no byte order mark
    encoding: str = "utf-8"  # or utf-16-le, utf-16-be, utf-32-le, utf-32-be, cp1252
    exists: bool = True

    def encoded(self, text: str) -> bytes:
        """Return a new text for this file, with the file's encoding, byte order mark and line ends."""
        saved = self.data.decode(self.encoding)
        mark = _MARK if saved.startswith(_MARK) else ""
        text = _with_line_ends_of(saved.removeprefix(_MARK), text)
        try:
            return (mark + text).encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            advice = "Save it as UTF-8, and try again. " if self.encoding == "cp1252" else ""
            raise JitError(
                f"{self.path}: {self.encoding} cannot hold {letter!a}. {advice}Nothing was changed."
            ) from error


def read(path: Path | str, most_bytes: int = MOST_BYTES, missing_ok: bool = False) -> TextFile:
    """Read a file, following symlinks. With `missing_ok`, an absent file is an empty one. Raises Unreadable."""
    path = Path(path)
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise Unreadable(path, "It is a folder." if stat.S_ISDIR(status.st_mode) else "It is not a regular file.")
        if status.st_size > most_bytes:
            raise Unreadable(path, f"It is larger than {most_bytes:,} bytes. Split it.")
        return decode(path.read_bytes(), path)
    except OSError as error:
        if missing_ok and isinstance(error, FileNotFoundError | NotADirectoryError):
            return TextFile(path, b"", "", exists=False)
        raise Unreadable(path, f"It cannot be read: {error.strerror}.") from error


def text_or_empty(path: Path | str, most_bytes: int = MOST_BYTES) -> str:
    """Return the text of a file that is only looked at in passing, or "" if it has none to give."""
    try:
        return read(path, most_bytes).text
    except Unreadable:
        return ""


def decode(data: bytes, path: Path | str = "") -> TextFile:
    """Do what `read` does, for bytes that are at hand. Raises Unreadable."""
    path = Path(path)
    try:
        encoding, text = "utf-8", data.decode()
    except UnicodeDecodeError as error:
        encoding = _other_encoding(data)
        if not encoding or (encoding == "cp1252" and _is_damaged_unicode(data)):
            line = data.count(b"\n", 0, error.start) + 1
            raise Unreadable(path, f"{_NOT_TEXT} The first stray byte is in line {line}.") from error
        text = data.decode(encoding)
    if "\0" in text:
        raise Unreadable(path, f"{_NOT_TEXT} It holds NUL bytes.")
    return TextFile(path, data, text.lstrip(_MARK).replace("\r\n", "\n").replace("\r", "\n"), encoding)


def _other_encoding(data: bytes) -> str:
    import charset_normalizer  # it takes longer to load than most commands take to run

    found = charset_normalizer.from_bytes(data, cp_isolation=_OTHER_ENCODINGS, threshold=1, preemptive_behaviour=False)
    best = found.best()
    if best is None:
        return ""
    if not best.byte_order_mark:
        return best.encoding
    byte_order = "le" if data.startswith(b"\xff\xfe") else "be"
    return f"{best.encoding.replace('_', '-')}-{byte_order}"


def _is_damaged_unicode(data: bytes) -> bool:
    """UTF-8 with one stray byte, or UTF-16 that was cut short, passes for Windows-1252 and would be misread."""
    return data.startswith((b"\xff\xfe", b"\xfe\xff")) or not data.decode(errors="ignore").isascii()


def _with_line_ends_of(old: str, new: str) -> str:
    """A line that the old text has too keeps its own end. A new line gets the old text's commonest end."""
    if "\r" not in old:
        return new
    old_ends = _LINE_END.findall(old)
    commonest = Counter(old_ends).most_common(1)[0][0]
    ends_of_line: dict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(_LINE_END.split(old), old_ends, strict=False):
        ends_of_line[line].append(end)
    *lines, last = _LINE_END.split(new)
    return "".join(line + (ends_of_line[line].popleft() if ends_of_line[line] else commonest) for line in lines) + last
