"""Code in another language that a command is given. It is translated into shell text, and that is followed."""

from jit_context.shell.embedded import translate
from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.follow.follower import Follower
from jit_context.shell.follow.text import add_pieces, add_queries
from jit_context.shell.run import Run
from jit_context.shell.translation import Translation


def translation_of(follower: Follower, run: Run, language: str) -> Translation | None:
    """None if the line does not spell the code out. The command's words get the roles that the language gives them."""

    def written(word: str) -> str | None:
        return follower.files.get(resolve(word, run.cwd), Flow()).text

    translation = translate(language, run.words, run.roles.starts[-1], run.stdin, written, follower.spend)
    if translation:
        for at, role in translation.roles.items():
            run.roles.of[at] = role
    return translation


def follow_translation(
    follower: Follower, translation: Translation, run: Run, scope: Scope, stdin: Flow, passed_on: list[Run]
) -> Flow:
    inner = scope.nested()
    inner.cwd = run.cwd
    inner.mounts = run.mounts
    first = len(follower.runs)
    output = follower.script(translation.script, inner, Flow() if translation.reads_stdin else stdin)
    for text in translation.exposed:
        add_pieces(follower, text, run, may_be_command=True)
    for text in translation.calls:
        add_pieces(follower, text, run, may_be_command=False)
    for text in translation.queries:
        add_queries(follower, Flow(text), run)
    if translation.is_shell:
        run.status_counts = False
        return output
    for started in follower.runs[first:]:
        started.status_counts = False
    return Flow(None, [*passed_on, *stdin.sources, *output.sources, run])
