"""What a command changes in its shell for the commands after it: the folder, the variables and the options."""

from jit_context.checkout import top_of
from jit_context.shell.expand import Flow, Scope, listed_paths, resolve
from jit_context.shell.invocation import is_assignment
from jit_context.shell.run import ERREXIT, PIPEFAIL, Run

_TOP_OF_CHECKOUT = "$(git rev-parse --show-toplevel)"


def change_folder(run: Run, scope: Scope) -> None:
    """Work out the command's folder, after `cd` or an option such as `git -C`."""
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
        scope.is_cwd_guessed = not scope.earlier  # the shell may remember a folder from before the line
        run.cwd = scope.cwd = scope.earlier.pop() if scope.earlier else scope.cwd
    elif run.tool in ("cd", "pushd"):
        scope.earlier.append(scope.cwd)
        scope.cwd = run.cwd
        scope.is_cwd_guessed = run.is_cwd_guessed


def _folder_for(word: str, cwd: str) -> str:
    if word.startswith(_TOP_OF_CHECKOUT):
        word = (top_of(cwd) or cwd) + word.removeprefix(_TOP_OF_CHECKOUT)
    return resolve(word, cwd)


def assign(run: Run, carried: list[Flow], scope: Scope, always_runs: bool) -> None:
    """Set the variables of a command that has only assignments, or of `export` and its kin."""
    for at, word in enumerate(run.words[: len(carried)]):
        if not is_assignment(word):
            continue
        target, _, value = word.partition("=")
        run.roles.offsets[at] = len(target) + 1
        name = target.rstrip("+")
        earlier = scope.variables.get(name, [])
        if name != target and earlier:  # `+=`, which adds to a text, or an item to an array
            separator = " " if run.typed[at].typed.endswith(")") else ""
            value = f"{earlier[-1].text}{separator}{value}"
        kept = [] if always_runs else [flow for flow in earlier if flow.text != value]
        scope.spend(len(value) + len(kept))
        scope.variables[name] = [*kept, Flow(value, carried[at].sources)]


def read_into_variable(run: Run, scope: Scope, stdin: Flow) -> None:
    """`read NAME` gives the variable each line of its input."""
    operands = run.roles.operands
    if operands:
        lines = stdin.text.splitlines() if stdin.text and len(operands) == 1 else listed_paths(stdin)
        scope.variables[run.words[operands[-1]]] = [Flow(line, stdin.sources) for line in lines]


def options_after(words: list[str], options: frozenset[str]) -> frozenset[str]:
    """Apply the arguments of `set`, or of a shell, to the options that say whether a failure ends the line."""
    turns_on = True
    for word in words:
        if word == "--":
            break
        is_flag = word.startswith(("-", "+")) and not word.startswith("--")
        if is_flag:
            turns_on = word.startswith("-")
        option = ERREXIT if is_flag and "e" in word else word
        if option in (ERREXIT, PIPEFAIL):
            options = options | {option} if turns_on else options - {option}
    return options
