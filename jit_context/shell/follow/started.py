"""What a command starts in turn: from its words, from its input, or from a file that the line wrote."""

from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.follow.follower import Follower
from jit_context.shell.follow.languages import follow_translation, translation_of
from jit_context.shell.follow.text import add_pieces, add_queries, expose, follow_script, run_as_shell
from jit_context.shell.listing import started_by_finder
from jit_context.shell.run import Run, is_phrase
from jit_context.shell.translation import Translation

_SHELL_LANGUAGES = ("powershell", "cmd")
_READ_LANGUAGES = ("python", "node", "perl", "ruby", *_SHELL_LANGUAGES)
_RUN_AS_CODE = ("program", "script", "shell", "source", "code")
_MAY_BE_A_FILE = ("read", "program", "shell", "source", "queries", "patch")
_MAY_HOLD_COMMANDS = ("any", "value", "flag", "task", "data", "code")


def follow_what_it_starts(
    follower: Follower, run: Run, carried: list[Flow], scope: Scope, stdin: Flow
) -> tuple[Flow | None, list[Run]]:
    """Returns the output, if that comes from what it starts; and the sources of what it may print again itself."""
    roles = run.roles
    translation = _translation(follower, run)
    passed_on = _follow_words(follower, run, carried, scope)
    if translation:
        return follow_translation(follower, translation, run, scope, stdin, passed_on), []
    if "script" in roles.of:
        script = " ".join(map(roles.value, roles.having("script")))
        return follow_script(follower, script, run, scope, stdin), []
    if roles.inner and run.tool in ("find", "fd"):
        _follow_exec(follower, run, scope)
    if run.name in follower.functions:
        return _call_function(follower, run, scope, stdin), []
    if stdin.text or stdin.sources or follower.exported:
        passed_on += _follow_input(follower, run, scope, stdin)
    return None, passed_on


def _translation(follower: Follower, run: Run) -> Translation | None:
    invocation = run.roles.last
    language = "".join(invocation.trait("language")[:1])
    has_code = "code" in run.roles.of or run.stdin or follower.files or language in _SHELL_LANGUAGES
    if language not in _READ_LANGUAGES or not has_code or invocation.has("inert"):
        return None
    return translation_of(follower, run, language)


def _call_function(follower: Follower, run: Run, scope: Scope, stdin: Flow) -> Flow:
    start = run.roles.starts[-1]
    run.roles.of[start + 1 :] = ["inner"] * (len(run.words) - start - 1)
    return follower.commands(follower.functions[run.name], scope.with_arguments(run.words[start:]), stdin)


def _follow_exec(follower: Follower, finder: Run, scope: Scope) -> None:
    for words, left_out in started_by_finder(finder, follower.spend):
        inner = follower.start(words, scope, Flow())
        inner.has_listed_files = True
        inner.left_out = left_out
        inner.status_counts = False
        follower.follow(inner, [], scope.nested(), Flow())
        inner.fed_by[len(words)] = [finder]


def _follow_input(follower: Follower, run: Run, scope: Scope, stdin: Flow) -> list[Run]:
    """Returns the sources of what may come out again."""
    role = run.roles.input
    if role in ("script", "code"):
        run.code_from = run.code_from + stdin.sources
    if role == "script":
        run_as_shell(follower, stdin, run, scope)
    elif role == "query":
        add_queries(follower, stdin, run)
    elif role == "patch":
        run.patches = [*run.patches, stdin.text or ""]
    elif run.roles.starts and not run.roles.known and run.tool != "xargs":  # which alone only prints
        expose(follower, [*stdin.sources, *follower.exported], may_be_command=False)
        follower.exported = []
        add_pieces(follower, stdin.text or "", run, may_be_command=False)
    else:
        return stdin.sources
    return []


def _follow_words(follower: Follower, run: Run, carried: list[Flow], scope: Scope) -> list[Run]:
    """Follow the text in and behind each word. Returns the sources of what may come out again."""
    roles = run.roles
    passed_on = []
    operands_are_one_query = roles.last.has("one-query") and roles.operands
    if operands_are_one_query:
        add_queries(follower, Flow(" ".join(map(roles.value, roles.operands))), run)
    for at, role in enumerate(roles.of):
        word = roles.value(at)
        flow = carried[at] if at < len(carried) else Flow()
        if follower.files and (role in _MAY_BE_A_FILE or (role == "any" and not roles.is_checker)):
            flow = follower.files.get(resolve(word, run.cwd), flow)
        if role == "query" and not operands_are_one_query:
            add_queries(follower, Flow(word), run)
        elif flow.text is not None or flow.sources:
            passed_on += _follow_behind_word(follower, run, at, flow, scope)
        text = word.partition("=")[2] if role == "flag" else word
        if is_phrase(text) and _may_hold_commands(run, at):
            add_pieces(follower, text, run, may_be_command=True)
    return passed_on


def _follow_behind_word(follower: Follower, run: Run, at: int, flow: Flow, scope: Scope) -> list[Run]:
    """`flow` went into this word, or into the file that it names."""
    roles = run.roles
    role, word = roles.of[at], roles.value(at)
    is_file_or_all_of_word = word.startswith(("$(", "<(")) or at not in run.fed_by
    if role in _RUN_AS_CODE and is_file_or_all_of_word:
        run.code_from = run.code_from + flow.sources
    if role == "shell" or (role == "program" and flow.text is not None and "/" in word):
        run_as_shell(follower, flow, run, scope)
    elif role == "queries":
        add_queries(follower, flow, run)
    elif role == "patch":
        run.patches = [*run.patches, flow.text or ""]
    elif role == "program" and word.endswith(".sh") and at not in run.fed_by:
        follower.follow(follower.start(["sh", word], scope, Flow()), [], scope, Flow())
    elif role in ("any", "source", "code"):
        expose(follower, flow.sources, may_be_command=False)
        add_pieces(follower, flow.text or "", run, may_be_command=False)
    elif role in ("program", "script", "inner") or (role == "assignment" and roles.starts and not roles.known):
        expose(follower, flow.sources, may_be_command=True)
    else:
        return flow.sources
    return []


def _may_hold_commands(run: Run, at: int) -> bool:
    role = run.roles.of[at]
    if role == "assignment":
        return run.hands_on(at)
    if role == "program":  # `parallel 'git -C {} reset --hard'`
        return at > 0 and not run.words[at].startswith("$(")
    if role == "any" and run.roles.known:  # an awk program that runs commands
        return True
    return role in _MAY_HOLD_COMMANDS and not run.roles.is_checker
