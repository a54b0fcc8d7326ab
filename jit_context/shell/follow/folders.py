"""The folder that a command works in, after `cd` or an option such as `git -C`."""

from jit_context.checkout import top_of
from jit_context.shell.expand import Scope, resolve
from jit_context.shell.run import Run

_TOP_OF_CHECKOUT = "$(git rev-parse --show-toplevel)"


def change_folder(run: Run, scope: Scope) -> None:
    folders = [run.roles.value(at) for at in run.roles.having("dir")]
    if run.tool == "cd" and not folders:
        folders = ["~"]
    for folder in folders:
        scope.spend(len(run.cwd))
        resolved = _folder_for(folder, run.cwd)
        holds_unknown_value = resolved.count("$") > run.cwd.count("$")
        if holds_unknown_value:
            run.is_cwd_guessed = True
        else:
            run.cwd = resolved
            run.is_cwd_guessed = run.is_cwd_guessed and not folder.startswith(("/", "~", "$HOME", "${HOME}"))
    if run.tool == "popd" or (run.tool, folders) == ("cd", ["-"]):
        run.cwd = scope.cwd = scope.earlier.pop() if scope.earlier else scope.cwd
        scope.is_cwd_guessed = False
    elif run.tool in ("cd", "pushd"):
        scope.earlier.append(scope.cwd)
        scope.cwd = run.cwd
        scope.is_cwd_guessed = run.is_cwd_guessed


def _folder_for(word: str, cwd: str) -> str:
    if word.startswith(_TOP_OF_CHECKOUT):
        word = (top_of(cwd) or cwd) + word.removeprefix(_TOP_OF_CHECKOUT)
    is_temporary = word.startswith(("$(mktemp", "$TMPDIR", "${TMPDIR"))
    return "/tmp/scratch" if is_temporary else resolve(word, cwd)
