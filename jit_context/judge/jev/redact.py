"""Take secrets out of text, and only then cut it to size. Nothing else makes text that the client accepts."""

from typing import NewType

from jit_context.secrets import REDACTED
from jit_context.secrets.search import redacted

Redacted = NewType("Redacted", str)

MASK = REDACTED
CUT = " […] "
_MOST_READ = 40_000  # from each end of a text, which is far more than is ever kept


def redact(text: str, most_bytes: int) -> Redacted:
    """A long text keeps its start and its end."""
    if len(text) > 2 * _MOST_READ:
        text = (text[:_MOST_READ].rpartition(" ")[0] or text[:_MOST_READ]) + CUT + text[-_MOST_READ:]
    data = redacted(text).encode(errors="replace")
    if len(data) > most_bytes:
        data = data[: most_bytes * 3 // 4 - len(CUT.encode())] + CUT.encode() + data[-(most_bytes // 4) :]
    return Redacted(data.decode(errors="ignore"))
