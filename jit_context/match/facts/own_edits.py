"""Which texts of a file are the agent's own making, so that taking them back loses nobody's work.

For each file that the agent writes, the session keeps the digests of an unbroken row of its texts: the one that the
agent found, and each that it left. If anyone else changes the file, the row starts again from their text.
"""

from jit_context import system
from jit_context.hints import Iterable
from jit_context.model.call import WRITES
from jit_context.model.session import Session
from jit_context.shell.files import CallFile
from jit_context.shell.run import Run

MISSING = "-"  # the digest of a file that is not there
_UNREAD = "?"
_BRING_IN_WORK = ("stash pop", "stash apply")
_MOST_BYTES = 4_000_000
_MOST_FILES = 200  # of one call; the rest count as someone else's work
_MOST_TEXTS = 40  # of one file: the first, and the latest


def note_before(files: Iterable[CallFile], session: Session, runs: Iterable[Run] = ()) -> None:
    """Note the text of each file that a call is about to write. `runs` are all the commands of its line."""
    brings_in_work = any(run.tool == "git" and run.subcommand in _BRING_IN_WORK for run in runs)
    for file in _written(files):
        path = system.real(file.path)
        found = digest_of_file(path)
        # A new file whose text the call does not spell out may be a backup: `git diff > saved.patch`.
        is_own_text = not brings_in_work and (found != MISSING or file.content is not None)
        session.set(f"found {path}", found if is_own_text else "")


def note_after(files: Iterable[CallFile], session: Session) -> None:
    """Note the text that the call has left in each of them."""
    for file in _written(files):
        path = system.real(file.path)
        found, left = session.get(f"found {path}"), digest_of_file(path)
        if not found or _UNREAD in (found, left) or found == left:
            continue
        texts = session.get(f"edited {path}").split()
        if texts[-1:] != [found]:
            texts = [found]
        del texts[1:-_MOST_TEXTS]
        session.set(f"edited {path}", " ".join([*texts, left]))


def was_edited(path: str, session: Session) -> bool:
    return bool(session.get(f"edited {path}"))


def leads_to(path: str, start: str, end: str, session: Session) -> bool:
    """Only the agent's edits lie between these two digests of the file."""
    texts = session.get(f"edited {path}").split()
    return start == end != _UNREAD or (start in texts and end in texts[texts.index(start) :])


def digest_of_file(path: str) -> str:
    try:
        data = system.read(path, _MOST_BYTES)
    except FileNotFoundError:
        return MISSING
    except (OSError, ValueError):
        return _UNREAD
    return digest_of(data) if len(data) < _MOST_BYTES else _UNREAD


def digest_of(data: bytes) -> str:
    """The kind of line end does not count, since git may convert it."""
    return system.digest(b"text " + data.replace(b"\r\n", b"\n"))


def _written(files: Iterable[CallFile]) -> list[CallFile]:
    """What is copied or moved into a file may be anyone's work."""
    written = []
    for file in files:
        run = file.run
        if file.action == WRITES and not (run and (run.is_elsewhere or run.roles.having("copy", "move"))):
            written.append(file)
    return written[:_MOST_FILES]
