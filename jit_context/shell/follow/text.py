"""Text that reaches a program which may run it: as shell code, as queries, or in some way that is not known."""

from jit_context import system
from jit_context.shell.expand import Flow, Scope
from jit_context.shell.follow.follower import Follower
from jit_context.shell.pieces import cut_into_statements, cut_loosely
from jit_context.shell.run import MENTIONS, Run
from jit_context.shell.syntax import WORK_PER_COMMAND


def follow_script(follower: Follower, text: str, run: Run, scope: Scope, stdin: Flow) -> Flow:
    """Shell code that the command runs, as `sh -c`, `eval` and `ssh` do."""
    roles = run.roles
    arguments = [run.words[at] for at in roles.operands if roles.of[at] == "any"]
    inner = scope.with_arguments(arguments) if arguments else scope.nested(shared=run.tool == "eval")
    for at in roles.having("assignment"):
        inner.variables[run.words[at].partition("=")[0]] = [Flow(roles.value(at))]
    inner.cwd = system.home() if roles.last.has("remote") else run.cwd
    inner.mounts = run.mounts
    inner.is_cwd_guessed = run.is_cwd_guessed and not roles.last.has("remote")
    run.status_counts = False
    return follower.script(text, inner, stdin)


def run_as_shell(follower: Follower, flow: Flow, run: Run, scope: Scope) -> None:
    if flow.text is None:
        expose(follower, flow.sources, may_be_command=True)
    elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
        add_pieces(follower, flow.text, run, may_be_command=False)
    else:
        follow_script(follower, flow.text, run, scope, Flow())


def add_queries(follower: Follower, flow: Flow, run: Run) -> None:
    texts = [flow.text] if flow.text is not None else [_given_text(source) for source in flow.sources]
    for text in texts:
        follower.spend(len(text) + WORK_PER_COMMAND * text.count(";"))
        follower.runs += cut_into_statements(text, run)


def add_pieces(follower: Follower, text: str, run: Run, may_be_command: bool) -> None:
    """Nothing is known of what the command does with this text."""
    if text.strip():
        follower.spend(len(text) + WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
        follower.runs += cut_loosely(text, run, may_be_command)


def expose(follower: Follower, sources: list[Run], may_be_command: bool) -> None:
    """What these commands were given reaches a program that might run it, so it is a mention no more."""
    for source in sources:
        if not source.is_exposed and not source.roles.last.has("mute"):
            source.is_exposed = True
            add_pieces(follower, _given_text(source), source, may_be_command)


def _given_text(run: Run) -> str:
    """What the command prints, or else all the text that it could print."""
    given = " ".join(map(run.roles.value, run.roles.having(*MENTIONS)))
    return run.output or f"{given}\n{run.stdin or ''}"
