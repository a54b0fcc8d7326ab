"""One result of `jit doctor`."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warning", "error"]  # after an error, some rule is not in force
    check: str
    message: str
    mend: str = ""
