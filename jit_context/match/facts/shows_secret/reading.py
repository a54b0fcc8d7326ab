"""Read the secrets out of a file or a text, and tell which of them get through the searches of a pipeline."""

import errno

from jit_context import system
from jit_context.checkout import top_of
from jit_context.match.facts.inquiry import Inquiry, Unknown
from jit_context.model import limits
from jit_context.secrets import files
from jit_context.shell.searches import Search

_MOST_NAMED = 5


def text_on_disk(path: str) -> str:
    """Give "" if there is no such file."""
    try:
        return files.text_of(system.read(system.real(path), limits.FILE_READ.most))
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG) or system.is_folder(path):
            return ""
        raise Unknown(f"{path} cannot be looked into") from error
    except ValueError:
        return ""


def secrets_files_in(folder: str) -> list[str]:
    """In a very large folder, one that lies too deep is left to masking, so that no search has to wait or ask."""
    if folder == top_of(folder):
        return files.secrets_files_of(folder, files.FAR)
    return files.secrets_files_under(folder, files.FAR)


def labels_shown(path: str, text: str, searches: list[Search], prefix: str = "") -> list[str]:
    """Name the secrets that all the searches would print. The first search puts `prefix` before each line."""
    secrets = files.secrets_in(path, text)
    if not searches or not secrets:
        return [secret.label for secret in secrets]
    first, *later = searches
    lines = text.replace("\r\n", "\n").split("\n")

    def is_printed(number: int) -> bool:
        return first.prints(lines, number) and all(search.prints([prefix + lines[number]], 0) for search in later)

    try:
        return [
            secret.label
            for secret in secrets
            if any(map(is_printed, range(text.count("\n", 0, secret.start), text.count("\n", 0, secret.end) + 1)))
        ]
    except TimeoutError as error:
        raise Unknown("its pattern took too long") from error


def ignored_by_git(paths: list[str], inquiry: Inquiry) -> set[str]:
    ignored = set()
    for top in {top_of(path) for path in paths} - {""}:
        inside = "".join(f"{path}\0" for path in paths if top_of(path) == top)
        try:
            ignored.update(inquiry.git(top, "check-ignore", "-z", "--stdin", stdin=inside).split("\0"))
        except Unknown:
            pass  # git says that none is ignored by failing
    return ignored


def describe(verb: str, labels_by_place: dict[str, list[str]], inquiry: Inquiry) -> str:
    """Make the line for the refusal, which holds names and never a value. It is "" if there are no secrets."""
    parts = []
    for place, labels in labels_by_place.items():
        if labels:
            parts.append(f"{_some_of(list(dict.fromkeys(labels)), ', ')} in {_shown(place, inquiry)}")
    return f"Would {verb}: {_some_of(parts, '; ')}" if parts else ""


def _some_of(items: list[str], separator: str) -> str:
    more = f" and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return separator.join(items[:_MOST_NAMED]) + more


def _shown(path: str, inquiry: Inquiry) -> str:
    from_home = system.relative(path, system.home())
    return system.relative(path, inquiry.cwd) or (f"~/{from_home}" if from_home else path)
