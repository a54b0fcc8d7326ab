"""Follow a scanned line as a shell would, and trace where its text flows."""

from jit_context import system
from jit_context.model import limits
from jit_context.model.call import POSIX, POWERSHELL
from jit_context.shell.expand import Flow, Scope, listed_paths, resolve
from jit_context.shell.flags import is_assignment
from jit_context.shell.run import INPUT, MENTIONS, Run, is_phrase
from jit_context.shell.scanner import scan
from jit_context.shell.syntax import Command, PastLimit, Source, Unparsable, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.shell.translation import Translation

_WORK_PER_COMMAND = 200
_WORK_PER_WORD = 4
_TOP_OF_CHECKOUT = "$(git rev-parse --show-toplevel)"
_DECLARERS = ("export", "declare", "local", "readonly", "typeset")
_READ_LANGUAGES = ("python", "node", "perl", "ruby", "powershell", "cmd")
_TO_FILE = (">", ">>", ">|", "1>", "&>")
_RUN_AS_CODE = ("program", "script", "shell", "source", "code")
_MAY_BE_A_FILE = ("read", "program", "shell", "source", "queries", "patch")
_MAY_HOLD_COMMANDS = ("any", "value", "flag", "task", "data", "code")


class Line:
    """Every command that a line would run, in order. `failure` says why it could only be read as text."""

    def __init__(self, text: str, cwd: str, shell: str = POSIX) -> None:
        self.text = text
        self.cwd = cwd
        self.runs: list[Run] = []
        self.sources: list[Source] = []
        self.files: dict[str, Flow] = {}  # what the line itself writes
        self.failure = ""
        self.notices: list[str] = []  # of the limits that it met
        self._functions: dict[str, list[Command]] = {}
        self._exported: list[Run] = []
        self._top = Scope(cwd, self._substitution)
        try:
            if shell == POWERSHELL:
                from jit_context.shell.powershell.translator import to_posix

                text = to_posix(text, self._top.spend)
            self._script(text, self._top, Flow())
        except PastLimit as error:
            self._read_as_text(str(error), error.limit)
        except Unparsable as error:
            self._read_as_text(str(error), None)
        del self._top  # it refers back to this line, which would then wait for the garbage collector

    def _read_as_text(self, failure: str, limit: limits.Limit | None) -> None:
        from jit_context.shell.pieces import cut_loosely

        self.failure = failure
        if limit:
            self.notices.append(limit.notice())
        text, half = self.text, limits.COMMAND_AS_TEXT.most // 2
        if len(text) > limits.COMMAND_AS_TEXT.most:
            self.notices.append(limits.COMMAND_AS_TEXT.notice())
            text = f"{text[:half]}\n{text[-half:]}"
        self.runs = cut_loosely(text, Run([], self.cwd), anchors=True)
        for run in self.runs:
            run.is_prose = False

    def _script(self, text: str, scope: Scope, stdin: Flow) -> Flow:
        self.sources.append(source := Source(text))
        commands = scan(source, scope.depth)
        scope.spend(len(text))
        return self._commands(commands, scope, stdin)

    def _substitution(self, commands: list[Command], scope: Scope) -> Flow:
        first = len(self.runs)
        output = self._commands(commands, scope, Flow())
        for run in self.runs[first:]:
            run.telling = False
        return output

    def _commands(self, commands: list[Command], scope: Scope, stdin: Flow, sure: bool = True) -> Flow:
        """`sure` is false in a branch or a loop, where an assignment may not happen."""
        outputs: list[Flow] = []
        before, piped = ";", stdin
        for command in commands:
            first = len(self.runs)
            follow = self._compound if command.kind else self._simple
            output = follow(command, scope, piped, sure and before not in ("&&", "||"))
            if made := [run for run in self.runs[first:] if run.telling]:
                made[0].before, made[-1].then = before, command.then or ";"
            if command.negated or command.kind not in ("", "(", "{"):
                for run in made:
                    run.telling = False
            before = command.then
            piped = output if before == "|" else stdin
            if before != "|":
                outputs.append(output)
        if len(outputs) == 1:
            return outputs[0]
        texts = [output.text for output in outputs if output.text is not None]
        sources = [run for output in outputs for run in output.sources]
        return Flow("".join(texts) if texts and len(texts) == len(outputs) else None, sources)

    def _compound(self, command: Command, scope: Scope, stdin: Flow, sure: bool) -> Flow:
        carrier = Run([], scope.cwd)  # of its redirects
        carrier.telling = False
        stdin = self._redirect(command, carrier, scope, stdin)
        listed = [scope.expand(word) for word in command.words]
        for word in command.words:
            word.source.hidden.append((word.start, word.end))
        if command.kind == "function":
            self._functions[command.words[0].typed] = command.body
        elif command.kind in ("for", "select") and listed:
            values = [Flow(field, flow.sources) for fields, flow in listed[2:] for field in fields]
            scope.variables[command.words[0].typed] = values
        inner = scope.nested(shared=command.kind != "(")
        output = self._commands(command.body, inner, stdin, sure and command.kind in ("(", "{"))
        if command.kind not in ("(", "function"):
            scope.cwd = inner.cwd
        if carrier.redirects:
            self.runs.append(carrier)
        return self._write(carrier, output)

    def _simple(self, command: Command, scope: Scope, stdin: Flow, sure: bool) -> Flow:
        """Once for each value of each variable in it that may have several."""
        name = _undecided_variable(command, scope) if scope.variables else ""
        if not name:
            return self._once(command, scope, stdin, sure)
        sources, outer = [], scope.chosen
        if len(outer) >= limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)
        for value in list(scope.variables[name]):
            scope.chosen = outer | {name: value}
            sources += self._simple(command, scope, stdin, False).sources
        scope.chosen = outer
        return Flow(None, sources)

    def _once(self, command: Command, scope: Scope, stdin: Flow, sure: bool) -> Flow:
        words: list[str] = []
        typed: list[Word] = []
        carried: list[Flow] = []
        assigning = True
        for word in command.words:
            is_value = (assigning or "".join(words[:1]) in _DECLARERS) and is_assignment(word.typed)
            assigning = assigning and is_value
            fields, flow = scope.expand(word, split=not is_value)
            words += fields
            typed += [word] * len(fields)
            carried += [flow] * len(fields)
        run = self._start(words, scope, stdin)
        run.typed = typed
        stdin = self._redirect(command, run, scope, stdin)
        if not run.roles.starts or run.tool in _DECLARERS:
            _assign(run, carried, scope, sure)
        if run.tool == "export":
            self._exported.append(run)
        elif run.tool == "read" and run.roles.operands:
            lines = stdin.text.splitlines() if stdin.text and len(run.roles.operands) == 1 else listed_paths(stdin)
            scope.variables[words[run.roles.operands[-1]]] = [Flow(line, stdin.sources) for line in lines]
        return self._write(run, self._follow(run, carried, scope, stdin))

    def _start(self, words: list[str], scope: Scope, stdin: Flow) -> Run:
        """The command, with what `xargs` would add, in the folder where it works."""
        scope.spend(_WORK_PER_COMMAND + _WORK_PER_WORD * len(words) + len(scope.cwd))
        run = Run(words, scope.cwd)
        if len(run.roles.chain) > 1 and (stdin.text or stdin.sources):
            from jit_context.shell.listing import with_input_as_arguments

            run = with_input_as_arguments(run, stdin.text, stdin.sources, scope.spend)
        run.mounts = [run.roles.value(at) for at in run.roles.having("mount")] or scope.mounts
        _change_folder(run, scope)
        if run.tool == "cp" and run.roles.operands and self._cannot_be_there(run.words[run.roles.operands[-1]], run):
            run.roles.flags.add("--no-clobber")
        return run

    def _cannot_be_there(self, word: str, run: Run) -> bool:
        """The file is not there, or the command before has tested for it, as in `[ -f .env ] || cp a .env`."""
        previous = self.runs[-1] if self.runs else None
        if previous and previous.tool in ("test", "[", "[[") and word in previous.words:
            is_negated = "!" in previous.words
            if is_negated != (previous.then == "||"):
                return True
        return not system.exists(resolve(word, run.cwd))

    def _follow(self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow) -> Flow:
        """Record the command and whatever it runs in turn. Returns its output."""
        self.runs.append(run)
        roles = run.roles
        run.stdin = stdin.text
        run.fed_by = {at: flow.sources for at, flow in [*enumerate(carried), (INPUT, stdin)] if flow.sources}
        translation = self._translate(run, scope) if roles.last.trait("language") else None
        passed_on = self._arguments(run, carried, scope)
        if translation:
            return self._follow_translation(translation, run, scope, stdin, passed_on)
        if "script" in roles.of:
            return self._subscript(" ".join(map(roles.value, roles.having("script"))), run, scope, stdin)
        if roles.inner and run.tool in ("find", "fd"):
            self._follow_exec(run, scope)
        if run.name in self._functions:
            start = roles.starts[-1]
            roles.of[start + 1 :] = ["inner"] * (len(run.words) - start - 1)
            return self._commands(self._functions[run.name], scope.with_arguments(run.words[start:]), stdin)
        if stdin.text or stdin.sources or self._exported:
            passed_on += self._input(run, scope, stdin)
        scope.spend(len(passed_on))
        if run.tool in ("echo", "printf", "cat", "tee"):
            from jit_context.shell.output import literal_output

            run.output = literal_output(run, self.files, scope)
        elif run.tool in ("curl", "wget"):
            self._note_downloads(run)
        return Flow(run.output, [*passed_on, run])

    def _input(self, run: Run, scope: Scope, stdin: Flow) -> list[Run]:
        """Follow what the command is fed. Returns the sources of what may come out again."""
        role = run.roles.input
        if role in ("script", "code"):
            run.code_from = run.code_from + stdin.sources
        if role == "script":
            self._run_as_shell(stdin, run, scope)
        elif role == "query":
            self._queries(stdin, run)
        elif role == "patch":
            run.patches = [*run.patches, stdin.text or ""]
        elif run.roles.starts and not run.roles.known and run.tool != "xargs":  # which alone only prints
            self._expose([*stdin.sources, *self._exported], anchors=False)
            self._exported = []
            self._cut(stdin.text or "", run, anchors=False)
        else:
            return stdin.sources
        return []

    def _arguments(self, run: Run, carried: list[Flow], scope: Scope) -> list[Run]:
        """Follow the text in and behind each word. Returns the sources of what may come out again."""
        roles, passed_on = run.roles, []
        has_query_in_words = roles.last.has("one-query") and roles.operands
        if has_query_in_words:
            self._queries(Flow(" ".join(map(roles.value, roles.operands))), run)
        for at, role in enumerate(roles.of):
            word = roles.value(at)
            flow = carried[at] if at < len(carried) else Flow()
            if self.files and (role in _MAY_BE_A_FILE or (role == "any" and not roles.is_checker)):
                flow = self.files.get(resolve(word, run.cwd), flow)
            if role == "query" and not has_query_in_words:
                self._queries(Flow(word), run)
            elif flow.text is not None or flow.sources:
                passed_on += self._behind_word(run, at, flow, scope)
            text = word.partition("=")[2] if role == "flag" else word
            if is_phrase(text) and _may_hold_commands(run, at):
                self._cut(text, run, anchors=True)
        return passed_on

    def _behind_word(self, run: Run, at: int, flow: Flow, scope: Scope) -> list[Run]:
        """`flow` went into this word, or into the file that it names."""
        roles = run.roles
        role, word = roles.of[at], roles.value(at)
        is_file_or_all_of_word = word.startswith(("$(", "<(")) or at not in run.fed_by
        if role in _RUN_AS_CODE and is_file_or_all_of_word:
            run.code_from = run.code_from + flow.sources
        if role == "shell" or (role == "program" and flow.text is not None and "/" in word):
            self._run_as_shell(flow, run, scope)
        elif role == "queries":
            self._queries(flow, run)
        elif role == "patch":
            run.patches = [*run.patches, flow.text or ""]
        elif role == "program" and word.endswith(".sh") and at not in run.fed_by:
            self._follow(self._start(["sh", word], scope, Flow()), [], scope, Flow())
        elif role in ("any", "source", "code"):
            self._expose(flow.sources, anchors=False)
            self._cut(flow.text or "", run, anchors=False)
        elif role in ("program", "script", "inner") or (role == "assignment" and roles.starts and not roles.known):
            self._expose(flow.sources, anchors=True)
        else:
            return flow.sources
        return []

    def _follow_exec(self, run: Run, scope: Scope) -> None:
        from jit_context.shell.listing import started_by_finder

        for words, left_out in started_by_finder(run, scope.spend):
            inner = self._start(words, scope, Flow())
            inner.on_many = True
            inner.left_out = left_out
            inner.telling = False
            self._follow(inner, [], scope.nested(), Flow())
            inner.fed_by[len(words)] = [run]

    def _translate(self, run: Run, scope: Scope) -> "Translation | None":
        """What the code that an interpreter is given does, if the line spells that code out."""
        roles = run.roles
        language = roles.last.trait("language")[0]
        has_code = "code" in roles.of or run.stdin or self.files or language in ("powershell", "cmd")
        if not has_code or language not in _READ_LANGUAGES or roles.last.has("inert"):
            return None
        from jit_context.shell.embedded import translate

        def written(word: str) -> str | None:
            return self.files.get(resolve(word, run.cwd), Flow()).text

        translation = translate(language, run.words, roles.starts[-1], run.stdin, written, scope.spend)
        for at, role in translation.roles.items() if translation else ():
            roles.of[at] = role
        return translation

    def _follow_translation(
        self, translation: "Translation", run: Run, scope: Scope, stdin: Flow, passed_on: list[Run]
    ) -> Flow:
        inner = scope.nested()
        inner.cwd, inner.mounts = run.cwd, run.mounts
        first = len(self.runs)
        output = self._script(translation.script, inner, Flow() if translation.reads_stdin else stdin)
        for text in translation.exposed:
            self._cut(text, run, anchors=True)
        for text in translation.calls:
            self._cut(text, run, anchors=False)
        for text in translation.queries:
            self._queries(Flow(text), run)
        if translation.is_shell:
            run.telling = False
            return output
        for started in self.runs[first:]:
            started.telling = False
        return Flow(None, [*passed_on, *stdin.sources, *output.sources, run])

    def _subscript(self, text: str, run: Run, scope: Scope, stdin: Flow) -> Flow:
        roles = run.roles
        arguments = [run.words[at] for at in roles.operands if roles.of[at] == "any"]
        inner = scope.with_arguments(arguments) if arguments else scope.nested(shared=run.tool == "eval")
        for at in roles.having("assignment"):
            inner.variables[run.words[at].partition("=")[0]] = [Flow(roles.value(at))]
        inner.cwd = system.home() if roles.last.has("remote") else run.cwd
        inner.mounts = run.mounts
        run.telling = False
        return self._script(text, inner, stdin)

    def _run_as_shell(self, flow: Flow, run: Run, scope: Scope) -> None:
        if flow.text is None:
            self._expose(flow.sources, anchors=True)
        elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
            self._cut(flow.text, run, anchors=False)
        else:
            self._subscript(flow.text, run, scope, Flow())

    def _queries(self, flow: Flow, run: Run) -> None:
        from jit_context.shell.pieces import cut_into_statements

        texts = [flow.text] if flow.text is not None else [_given_text(source) for source in flow.sources]
        for text in texts:
            self._top.spend(len(text) + _WORK_PER_COMMAND * text.count(";"))
            self.runs += cut_into_statements(text, run)

    def _expose(self, sources: list[Run], anchors: bool) -> None:
        """What these commands were given reaches a program that might run it, so it is a mention no more."""
        for source in sources:
            if not source.flows_on and not source.roles.last.has("mute"):
                source.flows_on = True
                self._cut(_given_text(source), source, anchors)

    def _cut(self, text: str, run: Run, anchors: bool) -> None:
        if text.strip():
            from jit_context.shell.pieces import cut_loosely

            self._top.spend(len(text) + _WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
            self.runs += cut_loosely(text, run, anchors)

    def _redirect(self, command: Command, run: Run, scope: Scope, stdin: Flow) -> Flow:
        """Note the redirects, and return what the command is fed."""
        for sign, word in command.redirects:
            (target,), flow = scope.expand(word, split=False)
            if "<<" in sign:
                run.heredocs.append(word)
                stdin = Flow(f"{target}\n" if sign.endswith("<<<") else target, flow.sources)
            else:
                run.redirects.append((sign, target))
                if sign.endswith("<"):
                    stdin = flow if flow.sources else self.files.get(resolve(target, run.cwd), Flow())
        return stdin

    def _note_downloads(self, run: Run) -> None:
        roles = run.roles
        names = [roles.value(at) for at in roles.having("download")]
        if not names and (run.tool == "wget" or "--remote-name" in roles.flags):
            names = [run.words[at].partition("?")[0].rpartition("/")[2] for at in roles.operands]
        for name in names:
            if name not in ("", "-"):
                self.files[resolve(name, run.cwd)] = Flow(None, [run])

    def _write(self, run: Run, output: Flow) -> Flow:
        """Note what goes into files, and return what is left for the next command."""
        if not run.redirects and run.tool != "tee":
            return output
        if any(word.startswith(">(") for word in [*run.words, *(target for _, target in run.redirects)]):
            self._expose(output.sources, anchors=True)
        redirected = [(sign == ">>", target) for sign, target in run.redirects if sign in _TO_FILE]
        teed = [("--append" in run.roles.flags, run.words[at]) for at in run.roles.operands if run.tool == "tee"]
        for appends, target in redirected + teed:
            path = resolve(target, run.cwd)
            earlier = self.files.get(path, Flow("")) if appends else Flow("")
            text = None if output.text is None or earlier.text is None else earlier.text + output.text
            self._top.spend((len(earlier.text or "") + len(earlier.sources)) // 100)  # copying is quick
            self.files[path] = Flow(text, earlier.sources + output.sources)
        return Flow("") if redirected else output


def _given_text(run: Run) -> str:
    """What the command prints, or else all the text that it could print."""
    given = " ".join(map(run.roles.value, run.roles.having(*MENTIONS)))
    return run.output or f"{given}\n{run.stdin or ''}"


def _may_hold_commands(run: Run, at: int) -> bool:
    role = run.roles.of[at]
    if role == "assignment":
        return run.hands_on(at)
    if role == "program":  # `parallel 'git -C {} reset --hard'`
        return at > 0 and not run.words[at].startswith("$(")
    if role == "any" and run.roles.known:  # an awk program that runs commands
        return True
    return role in _MAY_HOLD_COMMANDS and not run.roles.is_checker


def _undecided_variable(command: Command, scope: Scope) -> str:
    """One that the command uses, and that may have several values."""
    for word in [*command.words, *(word for _, word in command.redirects)]:
        for part in word.parts:
            if len(scope.variables.get(part.name, ())) > 1 and part.name not in scope.chosen:
                return part.name
    return ""


def _change_folder(run: Run, scope: Scope) -> None:
    folders = [run.roles.value(at) for at in run.roles.having("dir")]
    if run.tool == "cd" and not folders:
        folders = ["~"]
    for folder in folders:
        scope.spend(len(run.cwd))
        resolved = _folder_for(folder, run.cwd)
        if resolved.count("$") <= run.cwd.count("$"):  # or it holds a value that is not known
            run.cwd = resolved
    if run.tool == "popd" or (run.tool, folders) == ("cd", ["-"]):
        run.cwd = scope.cwd = scope.earlier.pop() if scope.earlier else scope.cwd
    elif run.tool in ("cd", "pushd"):
        scope.earlier.append(scope.cwd)
        scope.cwd = run.cwd


def _folder_for(word: str, cwd: str) -> str:
    if word.startswith(_TOP_OF_CHECKOUT):
        from jit_context.shell.git import top_of

        word = (top_of(cwd) or cwd) + word.removeprefix(_TOP_OF_CHECKOUT)
    is_temporary = word.startswith(("$(mktemp", "$TMPDIR", "${TMPDIR"))
    return "/tmp/scratch" if is_temporary else resolve(word, cwd)


def _assign(run: Run, carried: list[Flow], scope: Scope, sure: bool) -> None:
    for at, word in enumerate(run.words[: len(carried)]):
        if is_assignment(word):
            target, _, value = word.partition("=")
            run.roles.offsets[at] = len(target) + 1
            name = target.rstrip("+")
            earlier = scope.variables.get(name, [])
            if name != target and earlier:  # `+=`, which adds to a text, or an item to an array
                separator = " " if run.typed[at].typed.endswith(")") else ""
                value = f"{earlier[-1].text}{separator}{value}"
            kept = [] if sure else [flow for flow in earlier if flow.text != value]
            scope.spend(len(value) + len(kept))
            scope.variables[name] = [*kept, Flow(value, carried[at].sources)]
