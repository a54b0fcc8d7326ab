"""Follow a scanned line as a shell would, into each command that it runs and whatever those start in turn."""

from jit_context import system
from jit_context.model import limits
from jit_context.shell.embedded import translate
from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.invocation import is_assignment
from jit_context.shell.listing import started_by_finder, with_input_as_arguments
from jit_context.shell.output import literal_output, note_copy_to_new_file, note_downloads, note_redirects, note_writes
from jit_context.shell.run import INPUT, Run, is_phrase
from jit_context.shell.scanner import scan
from jit_context.shell.state import assign, change_folder, options_after, read_into_variable
from jit_context.shell.syntax import WORK_PER_COMMAND, Command, PastLimit, Source, Word
from jit_context.shell.trace import Trace
from jit_context.shell.translation import Translation

_WORK_PER_WORD = 4
_DECLARERS = ("export", "declare", "local", "readonly", "typeset")
_CHANGE_FOLDER = ("cd", "pushd", "popd")
_REPEATED = ("for", "select", "while", "until")
_RUN_AS_CODE = ("program", "script", "shell", "source", "code")
_MAY_BE_A_FILE = ("read", "program", "shell", "source", "queries", "patch")
_MAY_HOLD_COMMANDS = ("any", "value", "flag", "task", "data", "code")


class Follower:
    """Its methods take what is fed to the commands as `stdin`, and return their output.

    `always_runs` is false in a branch or a loop, where an assignment may not happen. `carried` has, for each word of a
    command, what flowed into it.
    """

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._functions: dict[str, list[Command]] = {}
        self._exported: list[Run] = []  # each `export` that no unknown program has yet been given

    def follow_line(self, text: str, cwd: str) -> None:
        """Raises Unparsable."""
        self._script(text, Scope(cwd, self._substitution, self.trace.spend), Flow())

    def _script(self, text: str, scope: Scope, stdin: Flow) -> Flow:
        source = Source(text)
        self.trace.sources.append(source)
        commands = scan(source, scope.depth)
        self.trace.spend(len(text))
        return self._commands(commands, scope, stdin)

    def _substitution(self, commands: list[Command], scope: Scope) -> Flow:
        first = len(self.trace.runs)
        output = self._commands(commands, scope, Flow())
        for run in self.trace.runs[first:]:
            run.status_counts = False
        return output

    def _commands(self, commands: list[Command], scope: Scope, stdin: Flow, always_runs: bool = True) -> Flow:
        outputs: list[Flow] = []
        before, piped = ";", stdin
        for command in commands:
            first = len(self.trace.runs)
            output = self._command(command, scope, piped, always_runs and before not in ("&&", "||"))
            counting = [run for run in self.trace.runs[first:] if run.status_counts]
            if counting:
                counting[0].before = before
                counting[-1].then = command.then or ";"
                counting[-1].options = scope.options
            if command.negated or command.kind not in ("", "(", "{"):
                for run in counting:
                    run.status_counts = False
            before = command.then
            piped = output if before == "|" else stdin
            if before != "|":
                outputs.append(output)
        return _joined(outputs)

    def _command(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        if command.kind:
            return self._compound(command, scope, stdin, always_runs)
        if scope.variables:
            return self._with_each_value(command, scope, stdin, always_runs)
        return self._simple_command(command, scope, stdin, always_runs)

    def _compound(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        carrier = Run([], scope.cwd)  # of its redirects
        carrier.status_counts = False
        stdin = note_redirects(self.trace, command, carrier, scope, stdin)
        listed = [scope.expand(word) for word in command.words]
        for word in command.words:
            word.source.hidden.append((word.start, word.end))
        if command.kind == "function":
            self._functions[command.words[0].typed] = command.body
        elif command.kind in ("for", "select") and listed:
            values = [Flow(field, flow.sources) for fields, flow in listed[2:] for field in fields]  # after `NAME in`
            scope.variables[command.words[0].typed] = values
        inner = scope.nested(shared=command.kind != "(")
        first = len(self.trace.runs)
        output = self._commands(command.body, inner, stdin, always_runs and command.kind in ("(", "{"))
        if command.kind in _REPEATED:
            for run in self.trace.runs[first:]:
                run.loop = command
        if command.kind not in ("(", "function"):
            scope.cwd = inner.cwd
            scope.is_cwd_guessed = inner.is_cwd_guessed
        if command.kind == "{":
            scope.options = inner.options
        if not carrier.redirects:
            return output
        self.trace.runs.append(carrier)
        return note_writes(self.trace, carrier, output)

    def _with_each_value(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        """Follow a simple command once for each value of each variable in it that may have several."""
        name = _undecided_variable(command, scope)
        if not name:
            return self._simple_command(command, scope, stdin, always_runs)
        already_chosen = scope.chosen
        if len(already_chosen) >= limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)
        sources = []
        for value in list(scope.variables[name]):
            scope.chosen = already_chosen | {name: value}
            sources += self._with_each_value(command, scope, stdin, always_runs=False).sources
        scope.chosen = already_chosen
        if self.trace.runs[-1].tool in _CHANGE_FOLDER:
            scope.is_cwd_guessed = True  # it is in one of several folders
        return Flow(None, sources)

    def _simple_command(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        words, typed, carried = _expanded(command, scope)
        run = self._start(words, scope, stdin)
        run.typed = typed
        if command.redirects:
            stdin = note_redirects(self.trace, command, run, scope, stdin)
        if not run.roles.starts or run.tool in _DECLARERS:
            assign(run, carried, scope, always_runs)
            if run.tool == "export":
                self._exported.append(run)
        elif run.tool == "set":
            scope.options = options_after(run.words[1:], scope.options)
        elif run.tool == "read":
            read_into_variable(run, scope, stdin)
        output = self._follow(run, carried, scope, stdin)
        if run.redirects or run.tool == "tee":
            return note_writes(self.trace, run, output)
        return output

    def _start(self, words: list[str], scope: Scope, stdin: Flow) -> Run:
        """Make the command, with what `xargs` would add, in the folder where it works."""
        self.trace.spend(WORK_PER_COMMAND + _WORK_PER_WORD * len(words) + len(scope.cwd))
        run = Run(words, scope.cwd)
        if len(run.roles.chain) > 1 and (stdin.text or stdin.sources):
            run = with_input_as_arguments(run, stdin.text, stdin.sources, self.trace.spend)
        run.mounts = [run.roles.value(at) for at in run.roles.having("mount")] or scope.mounts
        wrappers = run.roles.chain[:-1]
        run.is_cwd_guessed = scope.is_cwd_guessed or any(wrapper.has("other-folder") for wrapper in wrappers)
        run.is_elsewhere = scope.is_elsewhere or any(wrapper.has("elsewhere") for wrapper in wrappers)
        if run.tool in _CHANGE_FOLDER or "dir" in run.roles.of:
            change_folder(run, scope)
        if run.tool == "cp":
            note_copy_to_new_file(self.trace, run)
        return run

    def _follow(self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow) -> Flow:
        """Record the command, and whatever it starts in turn."""
        self.trace.runs.append(run)
        run.stdin = stdin.text
        run.fed_by = {at: flow.sources for at, flow in [*enumerate(carried), (INPUT, stdin)] if flow.sources}
        output, passed_on = self._follow_what_it_starts(run, carried, scope, stdin)
        if output:
            return output
        self.trace.spend(len(passed_on))
        run.output = literal_output(run, self.trace)
        if run.tool in ("curl", "wget"):
            note_downloads(self.trace, run)
        return Flow(run.output, [*passed_on, run])

    def _follow_what_it_starts(
        self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow
    ) -> tuple[Flow | None, list[Run]]:
        """Return the output, if that comes from what it starts; and the sources of what it may print again itself."""
        roles = run.roles
        translation = translate(run, self.trace)
        passed_on = self._follow_words(run, carried, scope)
        if translation:
            return self._follow_translation(translation, run, scope, stdin, passed_on), []
        if "script" in roles.of:
            script = " ".join(map(roles.value, roles.having("script")))
            return self._follow_script(script, run, scope, stdin), []
        if roles.inner and run.tool in ("find", "fd"):
            self._follow_exec(run, scope)
        if run.name in self._functions:
            return self._call_function(run, scope, stdin), []
        if stdin.text or stdin.sources or self._exported:
            passed_on += self._follow_input(run, scope, stdin)
        return None, passed_on

    def _call_function(self, run: Run, scope: Scope, stdin: Flow) -> Flow:
        start = run.roles.starts[-1]
        run.roles.of[start + 1 :] = ["inner"] * (len(run.words) - start - 1)
        return self._commands(self._functions[run.name], scope.with_arguments(run.words[start:]), stdin)

    def _follow_exec(self, finder: Run, scope: Scope) -> None:
        for words, left_out in started_by_finder(finder, self.trace.spend):
            inner = self._start(words, scope, Flow())
            inner.has_listed_files = True
            inner.is_elsewhere = inner.is_elsewhere or finder.is_elsewhere
            inner.is_cwd_guessed = inner.is_cwd_guessed or finder.roles.last.has("other-folder")
            inner.left_out = left_out
            inner.status_counts = False
            self._follow(inner, [], scope.nested(), Flow())
            inner.fed_by[len(words)] = [finder]

    def _follow_input(self, run: Run, scope: Scope, stdin: Flow) -> list[Run]:
        """Follow what the command is fed. Returns the sources of what may come out again."""
        role = run.roles.input
        if role in ("script", "code"):
            run.code_from = run.code_from + stdin.sources
        if role == "script":
            self._run_as_shell(stdin, run, scope)
        elif role == "query":
            self.trace.add_queries(stdin, run)
        elif role == "patch":
            run.patches = [*run.patches, stdin.text or ""]
        elif run.roles.starts and not run.roles.known and run.tool != "xargs":  # which alone only prints
            self.trace.expose([*stdin.sources, *self._exported], may_be_command=False)
            self._exported = []
            self.trace.add_pieces(stdin.text or "", run, may_be_command=False)
        else:
            return stdin.sources
        return []

    def _follow_words(self, run: Run, carried: list[Flow], scope: Scope) -> list[Run]:
        """Follow the text in and behind each word. Returns the sources of what may come out again."""
        roles = run.roles
        passed_on = []
        operands_are_one_query = roles.last.has("one-query") and roles.operands
        if operands_are_one_query:
            self.trace.add_queries(Flow(" ".join(map(roles.value, roles.operands))), run)
        for at, role in enumerate(roles.of):
            word = roles.value(at)
            flow = carried[at] if at < len(carried) else Flow()
            if self.trace.files and (role in _MAY_BE_A_FILE or (role == "any" and not roles.is_checker)):
                flow = self.trace.files.get(resolve(word, run.cwd), flow)
            if role == "query" and not operands_are_one_query:
                self.trace.add_queries(Flow(word), run)
            elif flow.text is not None or flow.sources:
                passed_on += self._follow_behind_word(run, at, flow, scope)
            text = word.partition("=")[2] if role == "flag" else word
            if is_phrase(text) and _may_hold_commands(run, at):
                self.trace.add_pieces(text, run, may_be_command=True)
        return passed_on

    def _follow_behind_word(self, run: Run, at: int, flow: Flow, scope: Scope) -> list[Run]:
        """Follow what went into this word, or into the file that it names."""
        roles = run.roles
        role, word = roles.of[at], roles.value(at)
        is_file_or_all_of_word = word.startswith(("$(", "<(")) or at not in run.fed_by
        if role in _RUN_AS_CODE and is_file_or_all_of_word:
            run.code_from = run.code_from + flow.sources
        if role == "shell" or (role == "program" and flow.text is not None and "/" in word):
            self._run_as_shell(flow, run, scope)
        elif role == "queries":
            self.trace.add_queries(flow, run)
        elif role == "patch":
            run.patches = [*run.patches, flow.text or ""]
        elif role == "program" and word.endswith(".sh") and at not in run.fed_by:
            self._follow(self._start(["sh", word], scope, Flow()), [], scope, Flow())
        elif role in ("any", "source", "code"):
            self.trace.expose(flow.sources, may_be_command=False)
            self.trace.add_pieces(flow.text or "", run, may_be_command=False)
        elif role in ("program", "script", "inner") or (role == "assignment" and roles.starts and not roles.known):
            self.trace.expose(flow.sources, may_be_command=True)
        else:
            return flow.sources
        return []

    def _follow_script(self, text: str, run: Run, scope: Scope, stdin: Flow) -> Flow:
        """Follow shell code that the command runs, as `sh -c`, `eval` and `ssh` do."""
        roles = run.roles
        arguments = [run.words[at] for at in roles.operands if roles.of[at] == "any"]
        inner = scope.with_arguments(arguments) if arguments else scope.nested(shared=run.tool == "eval")
        for at in roles.having("assignment"):
            inner.variables[run.words[at].partition("=")[0]] = [Flow(roles.value(at))]
        inner.cwd = system.home() if roles.last.has("remote") else run.cwd
        inner.mounts = run.mounts
        inner.is_cwd_guessed = (run.is_cwd_guessed and not roles.last.has("remote")) or roles.last.has("other-folder")
        inner.is_elsewhere = run.is_elsewhere or roles.last.has("remote") or roles.last.has("elsewhere")
        if run.tool != "eval":  # a new shell has only the options that it is started with
            inner.options = options_after([run.words[at] for at in roles.having("flag", "value")], frozenset())
        run.status_counts = False
        return self._script(text, inner, stdin)

    def _run_as_shell(self, flow: Flow, run: Run, scope: Scope) -> None:
        if flow.text is None:
            self.trace.expose(flow.sources, may_be_command=True)
        elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
            self.trace.add_pieces(flow.text, run, may_be_command=False)
        else:
            self._follow_script(flow.text, run, scope, Flow())

    def _follow_translation(
        self, translation: Translation, run: Run, scope: Scope, stdin: Flow, passed_on: list[Run]
    ) -> Flow:
        inner = scope.nested()
        inner.cwd = run.cwd
        inner.mounts = run.mounts
        inner.is_elsewhere = run.is_elsewhere
        inner.options = frozenset()
        first = len(self.trace.runs)
        output = self._script(translation.script, inner, Flow() if translation.reads_stdin else stdin)
        for text in translation.exposed:
            self.trace.add_pieces(text, run, may_be_command=True)
        for text in translation.calls:
            self.trace.add_pieces(text, run, may_be_command=False)
        for text in translation.queries:
            self.trace.add_queries(Flow(text), run)
        if translation.is_shell:
            run.status_counts = False
            return output
        for started in self.trace.runs[first:]:
            started.status_counts = False
        return Flow(None, [*passed_on, *stdin.sources, *output.sources, run])


def _expanded(command: Command, scope: Scope) -> tuple[list[str], list[Word], list[Flow]]:
    """Return the command's words; and for each, the typed word that it came from, and what flowed into that."""
    words: list[str] = []
    typed: list[Word] = []
    carried: list[Flow] = []
    is_before_program = True
    for word in command.words:
        may_assign = is_before_program or (bool(words) and words[0] in _DECLARERS)
        assigns = may_assign and is_assignment(word.typed)
        is_before_program = is_before_program and assigns
        fields, flow = scope.expand(word, split=not assigns)
        words += fields
        typed += [word] * len(fields)
        carried += [flow] * len(fields)
    return words, typed, carried


def _joined(outputs: list[Flow]) -> Flow:
    """Join the output of several commands, one after the other."""
    if len(outputs) == 1:
        return outputs[0]
    texts = [output.text for output in outputs if output.text is not None]
    is_all_known = bool(texts) and len(texts) == len(outputs)
    return Flow("".join(texts) if is_all_known else None, [run for output in outputs for run in output.sources])


def _undecided_variable(command: Command, scope: Scope) -> str:
    """Return a variable that the command uses and that may have several values, or ""."""
    for word in [*command.words, *(word for _, word in command.redirects)]:
        for part in word.parts:
            if len(scope.variables.get(part.name, ())) > 1 and part.name not in scope.chosen:
                return part.name
    return ""


def _may_hold_commands(run: Run, at: int) -> bool:
    role = run.roles.of[at]
    if role == "assignment":
        return run.hands_on(at)
    if role == "program":  # `parallel 'git -C {} reset --hard'`
        return at > 0 and not run.words[at].startswith("$(")
    if role == "any" and run.roles.known:  # an awk program that runs commands
        return True
    return role in _MAY_HOLD_COMMANDS and not run.roles.is_checker
