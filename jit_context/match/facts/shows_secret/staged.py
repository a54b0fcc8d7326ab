"""The secrets that `git add` or `git commit` would newly put into a repository."""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.match.facts.inquiry import Inquiry, Unknown, changed_by, folder_before_pattern
from jit_context.match.facts.shows_secret.reading import describe, ignored_by_git, secrets_files_in, text_on_disk
from jit_context.model import limits
from jit_context.model.call import WRITES
from jit_context.secrets import files
from jit_context.secrets.found import Found
from jit_context.secrets.search import find_secrets
from jit_context.shell.expand import resolve
from jit_context.shell.files import CallFile
from jit_context.shell.listing import SOME
from jit_context.shell.run import Run
from jit_context.shell.wildcards import fits

_WHOLE_CHECKOUT = ":/"
_FILES_AT_ONCE = 200  # small files are searched together, since a search has a cost of its own


def at_stake(run: Run, inquiry: Inquiry) -> str:
    """A formatter or a build that comes first on the line is trusted to bring in no secret."""
    pathspecs = _pathspecs(run)
    in_index = {path: _new_labels(path, inquiry) for path in _with_secrets(_staged_before(run, inquiry), inquiry)}
    if not pathspecs:
        return describe("commit", in_index, inquiry)
    if not run.inside and (system.is_folder(run.cwd) or run.is_cwd_guessed or run.is_elsewhere):
        inquiry.check_is_here(run)
    written = [file for one in inquiry.earlier(run) for file in inquiry.files_of(one) if file.action == WRITES]
    newly_ignored = [line for file in written if file.path.endswith("/.gitignore") for line in _ignore_patterns(file)]

    labels = _in_written_files(written, pathspecs, run, inquiry)
    for path in _with_secrets(_staged_files(pathspecs, run, inquiry), inquiry):
        labels[path] = _new_labels(path, inquiry)
    if "--force" not in run.roles.flags:
        labels = {path: found for path, found in labels.items() if not _fits_any(newly_ignored, path)}
    return describe("stage", labels | in_index, inquiry)


def _pathspecs(run: Run) -> list[str]:
    """A word whose value is not known may stand for any file."""
    words = run.operands
    if any("$" in word or "`" in word or SOME in word for word in words):
        return [_WHOLE_CHECKOUT]
    takes_all = not run.roles.flags.isdisjoint(["--all", "--update", "--patch", "--pathspec-from-file"])
    return words or ([_WHOLE_CHECKOUT] if takes_all else [])


def _staged_before(run: Run, inquiry: Inquiry) -> list[str]:
    """A commit takes what is staged already, unless an earlier command on the line may unstage it."""
    top = top_of(run.cwd) if system.is_folder(run.cwd) and not (run.is_cwd_guessed or run.is_elsewhere) else ""
    may_unstage = any(one.subcommand in ("reset", "restore", "rm") for one in inquiry.earlier(run))
    if run.subcommand != "commit" or not top or run.inside or run.operands or may_unstage:
        return []
    listed = inquiry.git(top, "diff", "--cached", "--name-only", "-z", "--diff-filter=d")
    return [f"{top}/{name}" for name in listed.split("\0") if name]


def _staged_files(pathspecs: list[str], run: Run, inquiry: Inquiry) -> list[str]:
    if not system.is_folder(run.cwd) or inquiry.is_scratch(run.cwd, run):
        return []
    if not top_of(run.cwd):
        return _files_of_new_repository(pathspecs, run, inquiry)
    kinds = ["--modified"]
    if run.subcommand == "add" and "--update" not in run.roles.flags:
        kinds += ["--others"] if "--force" in run.roles.flags else ["--others", "--exclude-standard"]
    inside = [word for word in pathspecs if word.startswith(":") or top_of(resolve(word, run.cwd))]
    listed = inquiry.git(run.cwd, "ls-files", "-z", *kinds, "--", *inside) if inside else ""
    return [system.absolute(name, run.cwd) for name in listed.split("\0") if name]


def _files_of_new_repository(pathspecs: list[str], run: Run, inquiry: Inquiry) -> list[str]:
    """Git cannot be asked before `git init` has run, so only secrets files are looked at."""
    if not any(one.tool == "git" and one.subcommand == "init" for one in inquiry.earlier(run)):
        return []
    ignored = text_on_disk(f"{run.cwd}/.gitignore").splitlines()
    paths = secrets_files_in(run.cwd)
    return [path for path in paths if _is_named(path, pathspecs, run) and not _fits_any(ignored, path)]


def _with_secrets(paths: list[str], inquiry: Inquiry) -> list[str]:
    """Rule out most of the files quickly."""
    suspects = [path for path in paths if files.kind_of(path)]
    others = sorted(set(paths).difference(suspects))
    for start in range(0, len(others), _FILES_AT_ONCE):
        inquiry.check_time_left()
        texts = {path: _text_to_stage(path) for path in others[start : start + _FILES_AT_ONCE]}
        if _found_in("\n".join(texts.values()), inquiry):
            suspects += [path for path, text in texts.items() if _found_in(text, inquiry)]
    return suspects


def _found_in(text: str, inquiry: Inquiry) -> list[Found]:
    return find_secrets(text) + _copied_secrets(text, inquiry)


def _copied_secrets(text: str, inquiry: Inquiry) -> list[Found]:
    """The values of the project's secrets files, which may have been pasted into code under any name."""
    project = top_of(inquiry.cwd) or inquiry.cwd
    return files.find_values_of(files.secrets_files_of(project, files.NEAR), text)


def _text_to_stage(path: str) -> str:
    """Give "" for a link, and for a binary file that is no key store."""
    try:
        data = system.read(path, limits.FILE_READ.most)
    except (OSError, ValueError):
        return ""
    is_binary = b"\0\0\0\0" in data[:8000]  # UTF-16 has zero bytes too, but not so many in a row
    return "" if is_binary and not files.kind_of(path) else files.text_of(data)


def _new_labels(path: str, inquiry: Inquiry) -> list[str]:
    """A value that the repository has already, such as a key for tests, is not staged by this call."""
    text = _text_to_stage(path)
    secrets = files.secrets_in(path, text) or ([] if files.kind_of(path) else _copied_secrets(text, inquiry))
    if not secrets:
        return []
    try:
        committed = inquiry.git(system.parent(path), "cat-file", "blob", f"HEAD:./{path.rpartition('/')[2]}")
    except Unknown:
        committed = ""  # the file is new
    return [secret.label for secret in secrets if text[secret.start : secret.end] not in committed]


def _in_written_files(
    written: list[CallFile], pathspecs: list[str], run: Run, inquiry: Inquiry
) -> dict[str, list[str]]:
    """Look at the files that the line itself writes before it stages them."""
    staged = [file for file in written if _is_named(file.path, pathspecs, run)]
    labels = {file.path: [one.label for one in files.secrets_in(file.path, file.content or "")] for file in staged}
    writers = {file.path: file.run for file in staged if file.content is None and files.kind_of(file.path)}
    suspects = [path for path, found in labels.items() if found] + list(writers)
    ignored = set() if "--force" in run.roles.flags else ignored_by_git(suspects, inquiry)
    for path, writer in writers.items():
        if writer and path not in ignored and "rm" not in (writer.tool, writer.subcommand):
            raise changed_by(writer)
    return {path: found for path, found in labels.items() if path not in ignored}


def _is_named(path: str, pathspecs: list[str], run: Run) -> bool:
    top = top_of(run.cwd) or run.cwd
    places = [top if word == _WHOLE_CHECKOUT else folder_before_pattern(resolve(word, run.cwd)) for word in pathspecs]
    return any(system.relative(path, place) is not None for place in places)


def _ignore_patterns(gitignore: CallFile) -> list[str]:
    appended = gitignore.run.output if gitignore.run else ""
    return (gitignore.content or appended or "").splitlines()


def _fits_any(ignore_patterns: list[str], path: str) -> bool:
    return any(fits(f"*/{pattern.strip().strip('/')}/*", f"{path}/") for pattern in ignore_patterns if pattern.strip())
