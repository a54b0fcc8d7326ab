"""`loses-work`: the call would destroy something that git cannot bring back."""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.hints import Iterator
from jit_context.match.facts.git_commands import GitCommand
from jit_context.match.facts.inquiry import Inquiry, Unknown, folder_before_pattern, is_predictable
from jit_context.match.facts.unsaved import MOST_SHOWN, Unsaved
from jit_context.model.call import WRITES, FileUse
from jit_context.shell.expand import resolve
from jit_context.shell.listing import SOME
from jit_context.shell.run import Run
from jit_context.shell.wildcards import Disk, folder_of_everything, is_pattern

_MANY_FILES = 50
_EMPTYING_WORDS = ("DROP", "TRUNCATE", "DELETE", "FROM", "UPDATE", "TABLE", "IF", "EXISTS", "ONLY")
_AFTER_TABLES = ("CASCADE", "RESTRICT", "RESTART", "SET", "WHERE", "RETURNING")
_TEMPORARY = ("TEMP", "TEMPORARY")


def at_stake(run: Run | None, file: FileUse | None, inquiry: Inquiry) -> str:
    losses: list[str] = []
    try:
        for loss in _losses(run, file, inquiry):
            if loss not in losses:
                losses.append(loss)
            if len(losses) > MOST_SHOWN:
                losses[-1] = "and more"
                break
    except Unknown:
        if not losses:  # what is surely lost says more than what is in doubt
            raise
    return f"Would lose: {'; '.join(losses)}" if losses else ""


def _losses(run: Run | None, file: FileUse | None, inquiry: Inquiry) -> Iterator[str]:
    if run is None:
        if file is None:
            raise Unknown
        return _of_file(file, None, inquiry)
    if run.is_query:
        return _of_statement(run, inquiry)
    inquiry.check_is_here(run)
    if run.roles.is_rehearsal:
        return iter(())
    if file and (run.tool != "git" or _redirect_to(file.path, run)):
        return iter(()) if _loses_none_of_many(run, inquiry) else _of_file(file, run, inquiry)
    if run.tool != "git":
        return _of_command(run, inquiry)
    if inquiry.scratch_before(run).holds_all_of(run):
        return iter(())
    return GitCommand(run, inquiry).losses(file.path if file else "")


def _loses_none_of_many(run: Run, inquiry: Inquiry) -> bool:
    """Asking once about a folder or a pattern is far quicker than asking about each of its files."""
    if len(inquiry.files_of(run)) < _MANY_FILES:
        return False
    key = ("loses nothing", str(id(run)))
    if key not in inquiry.remembered:
        try:
            inquiry.remembered[key] = not any(_of_command(run, inquiry))
        except Unknown:
            inquiry.remembered[key] = False
    return bool(inquiry.remembered[key])


def _of_command(run: Run, inquiry: Inquiry) -> Iterator[str]:
    for file in inquiry.files_of(run):
        if not (file.is_in_folder or file.is_from_pattern):
            yield from _of_file(file, run, inquiry)
    if not is_predictable(run):
        raise Unknown


def _of_file(file: FileUse, run: Run | None, inquiry: Inquiry) -> Iterator[str]:
    if file.action != WRITES or _keeps_its_text(file, run) or inquiry.is_scratch(file.path, run):
        return
    inquiry.check_is_spelt_out(file.path)
    unsaved = Unsaved(inquiry)
    project = top_of(inquiry.cwd) or inquiry.cwd
    is_outside = system.relative(file.path, project) is None
    paths = _paths_for(file.path, run, project, is_outside)
    for path in paths:
        yield from unsaved.all_in(system.real(path))
    if run is None:
        return
    inquiry.check_unchanged(run, [folder_before_pattern(file.path)], _only_removes)
    # Outside the project, the agent may see other disks than the hook does, through a sandbox or as another user.
    is_unseen = is_outside and _removes_folders(run) and not any(map(system.exists, paths))
    if is_unseen and not inquiry.is_made_again(file.path):
        raise Unknown(f"nothing can be seen at {unsaved.shown(file.path)}")


def _paths_for(path: str, run: Run | None, project: str, is_outside: bool) -> list[str]:
    """Return what a pattern stands for. Where that cannot be listed surely, its whole folder counts."""
    if system.exists(path) or not (is_pattern(path) or SOME in path):
        return [path]
    is_whole_folder = bool(folder_of_everything(path)) and not (run and run.left_out)
    if SOME in path or is_whole_folder or (is_outside and "**" in path):
        return [folder_before_pattern(path)]
    disk = Disk(project)
    paths = disk.fitting(path, with_hidden=True, left_out=run.left_out if run else [])
    return [folder_before_pattern(path)] if disk.notices else paths


def _keeps_its_text(file: FileUse, run: Run | None) -> bool:
    """The file is only added to, touched or moved away."""
    if run is None:
        return bool(file.removed) and file.removed in (file.content or "")
    if sign := _redirect_to(file.path, run):
        return sign.endswith(">>")
    if run.tool == "touch" or not run.roles.flags.isdisjoint(["--append", "--no-clobber"]):
        return True
    moved = [resolve(run.words[at], run.cwd) for at in run.roles.having("move")]
    sources = moved if "into" in run.roles.of else moved[:-1]
    return any(system.relative(file.path, source) is not None for source in sources)


def _redirect_to(path: str, run: Run) -> str:
    return next((sign for sign, target in run.redirects if resolve(target, run.cwd) == path), "")


def _removes_folders(run: Run) -> bool:
    if run.has_listed_files or run.tool in ("find", "rsync"):
        return True
    return run.tool != "mv" and run.roles.last.has("whole-folders")


def _only_removes(run: Run) -> bool:
    return run.tool in ("rm", "rmdir", "rimraf")


def _of_statement(statement: Run, inquiry: Inquiry) -> Iterator[str]:
    """A database cannot be asked. But nothing is lost with a temporary table, or a file that the line has made."""
    client = statement.inside
    assert client
    files = [resolve(client.words[at], client.cwd) for at in client.roles.having("file")]
    is_attached = any(piece.words[0].upper() in ("ATTACH", ".OPEN") for piece in client.pieces)
    if files and not is_attached and not client.is_elsewhere and inquiry.is_scratch(files[0], client):
        return iter(())
    temporary: set[str] = set()
    for earlier in client.pieces[: client.pieces.index(statement)]:
        inquiry.check_time_left()
        temporary.update(_temporary_table_made_by(earlier))
        if earlier.words[0].upper() == "DROP":
            temporary.difference_update(_tables_emptied_by(earlier))
        elif earlier.words[0].upper() in ("\\C", "\\CONNECT", "USE", "COMMIT", "ROLLBACK", "DISCARD"):
            temporary.clear()
    tables = _tables_emptied_by(statement)
    says_so = [word.upper() for word in statement.words[:2]] == ["DROP", "TEMPORARY"]
    is_temporary = [table in temporary or table.startswith(("#", "PG_TEMP.")) for table in tables]
    if not (says_so or (tables and all(is_temporary))):
        raise Unknown
    return iter(())


def _words_of(statement: Run) -> list[str]:
    return statement.piece_text.upper().replace("(", " ( ").replace(",", " ").split()


def _temporary_table_made_by(statement: Run) -> list[str]:
    words = [word for word in _words_of(statement) if word not in ("LOCAL", "GLOBAL", "IF", "NOT", "EXISTS")]
    is_temporary_table = len(words) > 3 and words[0] == "CREATE" and words[1] in _TEMPORARY and words[2] == "TABLE"
    return words[3:4] if is_temporary_table else []


def _tables_emptied_by(statement: Run) -> list[str]:
    """Return all the words that may name a table. Any other kind of statement gives words that name none."""
    tables = []
    for word in _words_of(statement):
        if word in _AFTER_TABLES:
            break
        if word not in _EMPTYING_WORDS:
            tables.append(word)
    return tables
