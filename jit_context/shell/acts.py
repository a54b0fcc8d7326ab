"""What a command does to its files, where a word's role alone does not say: copies, checkouts, patches and searches."""

from jit_context import system
from jit_context.model import limits
from jit_context.model.call import NAMES, READS, WRITES, FileUse
from jit_context.shell.expand import resolve
from jit_context.shell.git import is_branch, top_of
from jit_context.shell.listing import listed_by
from jit_context.shell.patches import files_of_apply_patch, files_of_diff
from jit_context.shell.run import INPUT, Run


def acts_of(run: Run, notices: list[str]) -> list[FileUse]:
    """Paths are as the command gives them, and may be patterns."""
    roles = run.roles
    uses = _copied(run) + _searched(run) + _patched(run, notices)
    if "checkout" in roles.of:
        uses += [FileUse(word, WRITES) for word in checked_out(run)]
    for at in roles.having("revision"):
        _, colon, path = run.words[at].rpartition(":")  # `HEAD:src/a.py`
        if colon or ("." in path and ".." not in path) or system.exists(resolve(path, run.cwd)):
            uses.append(FileUse(path, READS))
    for at in roles.having("rewrite"):
        word = run.words[at]
        looks_like_one_file = "*" not in word and ("/" in word or "." in word.strip("."))
        if looks_like_one_file:  # given many, a formatter skips what it is told to
            uses.append(FileUse(word, WRITES))
    for at in roles.having("data"):
        field, sign, path = roles.value(at).replace("=<", "=@").partition("@")  # `-d @FILE` and `-F name=@FILE`
        if sign and (not field or field.endswith("=")):
            uses.append(FileUse(path.partition(";")[0], READS))
    if run.tool == "tar" and "--extract" in roles.flags:
        uses.append(FileUse(".", WRITES))
    if run.tool == "find" and "-delete" in roles.flags:
        uses += _deleted_by_find(run)
    return uses


def _copied(run: Run) -> list[FileUse]:
    roles = run.roles
    places = roles.having("copy", "move")
    if not places:
        return []
    sources = [_on_its_machine(run.words[at], run) for at in places]
    folders = [roles.value(at) for at in roles.having("into")]
    target = folders[0] if folders else sources.pop()
    uses = [FileUse(source, WRITES if "move" in roles.of else READS) for source in sources]
    goes_into_folder = folders or target.endswith("/") or system.is_folder(resolve(target, run.cwd))
    if not sources or not goes_into_folder or "--no-target-directory" in roles.flags:
        return [*uses, FileUse(target, WRITES)]
    uses.append(FileUse(target, NAMES))
    for source in sources:
        is_emptied_into_it = source.endswith("/.") or (run.tool == "rsync" and source.endswith("/"))
        name = "" if is_emptied_into_it else source.rstrip("/").rpartition("/")[2].replace("*", "{}")
        uses.append(FileUse(f"{target}/{name}", WRITES))
    return uses


def _on_its_machine(word: str, run: Run) -> str:
    """`web1:app/.env` is `~/app/.env` there."""
    machine, colon, path = word.partition(":")
    if not colon or "/" in machine or len(machine) == 1 or not run.roles.last.has("prefixed"):
        return word
    return path if path.startswith(("/", "~")) else f"~/{path}"


def _searched(run: Run) -> list[FileUse]:
    roles = run.roles
    globs = [roles.value(at) for at in roles.having("glob")]
    folders = [run.words[at] for at in roles.having("read")] or ["."]
    wanted = [glob.removeprefix("**/") for glob in globs if not glob.startswith("!")]
    return [FileUse(f"{folder}/**/{glob}", READS) for folder in folders for glob in wanted]


def checked_out(run: Run) -> list[str]:
    """The paths that `git checkout` overwrites. Its first operand is one only if it is no branch, and is there."""
    places = run.roles.operands
    if not places:
        return []
    first = run.words[places[0]]
    is_surely_path = "--" in run.words[: places[0]] or "*" in first or first.startswith(":/")
    if not is_surely_path and (not system.exists(resolve(first, run.cwd)) or is_branch(top_of(run.cwd), first)):
        places = places[1:]
    return [run.words[at] for at in places]


def _patched(run: Run, notices: list[str]) -> list[FileUse]:
    roles = run.roles
    patches = list(run.patches)
    for at in roles.having("patch"):
        text = roles.value(at)
        patches.append(text if "\n" in text else _patch_on_disk(text, run, notices))
    if roles.input == "patch":
        patches += [_patch_on_disk(target, run, notices) for sign, target in run.redirects if sign == "<"]
        for source in run.fed_by.get(INPUT, ()):
            if source.tool == "cat":
                patches += [_patch_on_disk(source.words[at], source, notices) for at in source.roles.operands]
    if not patches:
        return []
    if run.tool == "apply_patch":
        return [file for patch in patches for file in files_of_apply_patch(patch)]
    given = "".join(roles.last.values.get("--strip") or roles.last.values.get("-p") or [])
    return [file for patch in patches for file in files_of_diff(patch, int(given) if given.isdecimal() else 1)]


def _patch_on_disk(word: str, run: Run, notices: list[str]) -> str:
    text = system.read_text(system.real(resolve(word, run.cwd)), limits.PATCH.most)
    if len(text.encode()) >= limits.PATCH.most:
        notices.append(limits.PATCH.notice(word))
    return text


def _deleted_by_find(run: Run) -> list[FileUse]:
    listing = listed_by([run])
    assert listing
    run.left_out = listing.left_out
    return [FileUse(path, WRITES) for path in listing.paths]
