"""What a line reads from files and writes to them, so that a later command that runs such a file can be followed."""

from jit_context import system
from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.follow.follower import Follower
from jit_context.shell.follow.text import expose
from jit_context.shell.run import Run
from jit_context.shell.syntax import Command

_TO_FILE = (">", ">>", ">|", "1>", "&>")


def note_redirects(follower: Follower, command: Command, run: Run, scope: Scope, stdin: Flow) -> Flow:
    """Returns what the command is fed."""
    for sign, word in command.redirects:
        (target,), flow = scope.expand(word, split=False)
        if "<<" in sign:
            run.heredocs.append(word)
            stdin = Flow(f"{target}\n" if sign.endswith("<<<") else target, flow.sources)
        else:
            run.redirects.append((sign, target))
            if sign.endswith("<"):
                stdin = flow if flow.sources else follower.files.get(resolve(target, run.cwd), Flow())
    return stdin


def note_writes(follower: Follower, run: Run, output: Flow) -> Flow:
    """For redirects and `tee`. Returns what is left for the next command."""
    if any(word.startswith(">(") for word in [*run.words, *(target for _, target in run.redirects)]):
        expose(follower, output.sources, may_be_command=True)
    redirected = [(sign == ">>", target) for sign, target in run.redirects if sign in _TO_FILE]
    teed = [("--append" in run.roles.flags, run.words[at]) for at in run.roles.operands if run.tool == "tee"]
    for appends, target in redirected + teed:
        path = resolve(target, run.cwd)
        earlier = follower.files.get(path, Flow("")) if appends else Flow("")
        text = None if output.text is None or earlier.text is None else earlier.text + output.text
        follower.spend((len(earlier.text or "") + len(earlier.sources)) // 100)  # copying is quick
        follower.files[path] = Flow(text, earlier.sources + output.sources)
    return Flow("") if redirected else output


def note_downloads(follower: Follower, run: Run) -> None:
    roles = run.roles
    names = [roles.value(at) for at in roles.having("download")]
    if not names and (run.tool == "wget" or "--remote-name" in roles.flags):
        names = [run.words[at].partition("?")[0].rpartition("/")[2] for at in roles.operands]
    for name in names:
        if name not in ("", "-"):
            follower.files[resolve(name, run.cwd)] = Flow(None, [run])


def note_copy_to_new_file(follower: Follower, run: Run) -> None:
    """A `cp` that can overwrite nothing counts as `cp --no-clobber`."""
    if not run.roles.operands:
        return
    target = run.words[run.roles.operands[-1]]
    is_guarded = bool(follower.runs) and _goes_on_only_if_missing(follower.runs[-1], target)
    if is_guarded or not system.exists(resolve(target, run.cwd)):
        run.roles.flags.add("--no-clobber")


def _goes_on_only_if_missing(run: Run, file: str) -> bool:
    """As in `[ -f .env ] ||` and `[ ! -f .env ] &&`."""
    if run.tool not in ("test", "[", "[[") or file not in run.words:
        return False
    is_negated = "!" in run.words
    return is_negated != (run.then == "||")
