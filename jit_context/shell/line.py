"""Follow a scanned line as a shell would, and trace where its text flows."""

from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.programs import base_name, is_assignment
from jit_context.shell.run import MENTIONS, Run, cut_loosely, is_phrase
from jit_context.shell.scanner import scan
from jit_context.shell.syntax import Command, Source, Unparsable, Word

_WORK_PER_COMMAND = 150
_MOST_VALUES = 16
_LOOSELY_READ = 20_000  # characters from each end of a line that cannot be parsed
_DECLARERS = ("export", "declare", "local", "readonly", "typeset")
_TO_FILE = (">", ">>", ">|", "1>", "&>")


class Line:
    """Every command that a line would run, in order. `failure` says why it could only be read as text."""

    def __init__(self, text: str, cwd: str) -> None:
        self.text = text
        self.runs: list[Run] = []
        self.sources: list[Source] = []
        self.files: dict[str, Flow] = {}  # what the line itself writes
        self.failure = ""
        self.unlisted = ""  # says so, if a star stands for more files than were listed
        self._functions: dict[str, list[Command]] = {}
        self._exported: list[Run] = []
        self._top = Scope(cwd, self._substitution)
        try:
            self._script(text, self._top, Flow())
        except Unparsable as error:
            self.failure = str(error)
            ends = text if len(text) < 2 * _LOOSELY_READ else f"{text[:_LOOSELY_READ]}\n{text[-_LOOSELY_READ:]}"
            self.runs = cut_loosely(ends, Run([], cwd), anchors=True)
        del self._top  # it refers back to this line, which would then wait for the garbage collector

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
            outputs += [output] * (before != "|")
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
        """Once for each value of a variable in it that may have several."""
        if not scope.variables:
            return self._once(command, scope, stdin, sure)
        names = [part.name for word in command.words for part in word.parts if part.name in scope.variables]
        name = max(names, key=lambda name: len(scope.variables[name]), default="")
        values = scope.variables.get(name, [])
        if len(values) < 2:
            return self._once(command, scope, stdin, sure)
        if rest := values[_MOST_VALUES:]:
            values = [*values[:_MOST_VALUES], Flow(" ".join(value.text or "" for value in rest))]
        sources, outer = [], scope.chosen
        for value in values:
            scope.chosen = outer | {name: value}
            sources += self._once(command, scope, stdin, False).sources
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
        run = _start(words, scope, stdin)
        run.typed = typed
        stdin = self._redirect(command, run, scope, stdin)
        if not run.roles.starts or run.name in _DECLARERS:
            _assign(run, carried, scope, sure)
            self._exported += [run] * (run.name == "export")
        return self._write(run, self._follow(run, carried, scope, stdin))

    def _follow(self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow) -> Flow:
        """Record the command and whatever it runs in turn. Returns its output."""
        self.runs.append(run)
        roles, words = run.roles, run.words
        run.stdin = stdin.text
        run.fed_by = {at: flow.sources for at, flow in [*enumerate(carried), (-1, stdin)] if flow.sources}
        passed_on = self._arguments(run, carried, scope)
        if scripts := roles.having("script"):
            return self._subscript(" ".join(map(roles.value, scripts)), run, scope, stdin)
        for start, end in roles.inner:
            inner = _start([_found_by(run) if word == "{}" else word for word in words[start:end]], scope, Flow())
            inner.on_many = True
            inner.telling = False
            self._follow(inner, [], scope.nested(), Flow())
        if run.name in self._functions:
            start = roles.starts[-1]
            roles.of[start + 1 :] = ["inner"] * (len(words) - start - 1)
            return self._commands(self._functions[run.name], scope.with_arguments(words[start:]), stdin)
        if roles.reads_script_from_stdin:
            self._run_as_shell(stdin, run, scope)
        elif roles.starts and not roles.known:
            self._expose([*stdin.sources, *self._exported], anchors=False)
            self._exported = []
            self._cut(stdin.text or "", run, anchors=False)
        else:
            passed_on += stdin.sources
        scope.spend(len(passed_on))
        if run.name in ("echo", "printf", "cat", "tee"):
            from jit_context.shell.output import literal_output

            run.output = literal_output(run, self.files)
        return Flow(run.output, [*passed_on, run])

    def _arguments(self, run: Run, carried: list[Flow], scope: Scope) -> list[Run]:
        """Follow the text in and behind each word. Returns the sources of what may come out again."""
        roles, passed_on = run.roles, []
        for at, role in enumerate(roles.of):
            word, flow = roles.value(at), carried[at] if at < len(carried) else Flow()
            is_setting = role == "assignment" and run.hands_on(at)
            if self.files and (role in ("read", "program", "shell") or (role == "any" and not roles.is_checker)):
                flow = self.files.get(resolve(word, run.cwd), flow)
            if role == "shell" or (role == "program" and flow.text is not None and "/" in word):
                self._run_as_shell(flow, run, scope)
            elif role in ("any", "program", "script", "inner") or (is_setting and not roles.known):
                self._expose(flow.sources, anchors=role != "any")
                if role == "any" and flow.text:
                    self._cut(flow.text, run, anchors=False)
            else:
                passed_on += flow.sources
            text = word.partition("=")[2] if role == "flag" else word
            if (role in ("any", "value", "flag") or is_setting) and is_phrase(text):
                self._cut(text, run, anchors=True)
        return passed_on

    def _subscript(self, text: str, run: Run, scope: Scope, stdin: Flow) -> Flow:
        arguments = [run.words[at] for at in run.roles.operands if run.roles.of[at] == "any"]
        inner = scope.with_arguments(arguments) if arguments else scope.nested(shared=run.name == "eval")
        for at in run.roles.having("assignment"):
            inner.variables[run.words[at].partition("=")[0]] = [Flow(run.roles.value(at))]
        inner.cwd, run.telling = run.cwd, False
        return self._script(text, inner, stdin)

    def _run_as_shell(self, flow: Flow, run: Run, scope: Scope) -> None:
        if flow.text is None:
            self._expose(flow.sources, anchors=True)
        elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
            self._cut(flow.text, run, anchors=False)
        else:
            self._subscript(flow.text, run, scope, Flow())

    def _expose(self, sources: list[Run], anchors: bool) -> None:
        """What these commands were given reaches a program that might run it, so it is a mention no more."""
        for source in sources:
            program = source.roles.program
            if not source.flows_on and not (program and program.has("mute", source.roles.flags)):
                source.flows_on = True
                given = " ".join(map(source.roles.value, source.roles.having(*MENTIONS)))
                self._cut(source.output or f"{given}\n{source.stdin or ''}", source, anchors)

    def _cut(self, text: str, run: Run, anchors: bool) -> None:
        self._top.spend(len(text) + _WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
        self.runs += cut_loosely(text, run, anchors)

    def _redirect(self, command: Command, run: Run, scope: Scope, stdin: Flow) -> Flow:
        """Note the redirects, and return what the command is fed."""
        for sign, word in command.redirects:
            (target,), flow = scope.expand(word, split=False)
            if "<<" in sign:
                run.heredocs.append(word)
                stdin = Flow(target + "\n" * sign.endswith("<<<"), flow.sources)
            else:
                run.redirects.append((sign, target))
                if sign.endswith("<"):
                    stdin = flow if flow.sources else self.files.get(resolve(target, run.cwd), Flow())
        return stdin

    def _write(self, run: Run, output: Flow) -> Flow:
        """Note what goes into files, and return what is left for the next command."""
        if ">(" in self.text and any(
            word.startswith(">(") for word in [*run.words, *(target for _, target in run.redirects)]
        ):
            self._expose(output.sources, anchors=True)
        if not run.redirects and run.name != "tee":
            return output
        redirected = [(sign, target) for sign, target in run.redirects if sign in _TO_FILE]
        teed = [(">", run.words[at]) for at in run.roles.having("write")] if run.name == "tee" else []
        for sign, target in redirected + teed:
            path = resolve(target, run.cwd)
            earlier = self.files.get(path, Flow("")) if sign == ">>" else Flow("")
            text = None if output.text is None or earlier.text is None else earlier.text + output.text
            self._top.spend(len(earlier.text or "") + len(earlier.sources))
            self.files[path] = Flow(text, earlier.sources + output.sources)
        return Flow("") if redirected else output


def _start(words: list[str], scope: Scope, stdin: Flow) -> Run:
    """The command, with what `xargs` would add, in the folder where it works."""
    scope.spend(_WORK_PER_COMMAND + 4 * len(words))
    run = Run(words, scope.cwd)
    if stdin.text and any(base_name(words[at]) == "xargs" for at in run.roles.starts[:-1]):
        scope.spend(len(stdin.text) * (1 + sum(word.count("{}") for word in words)))
        filled = [word.replace("{}", stdin.text.strip()) for word in words]
        run = Run(filled if filled != words else words + stdin.text.split(), scope.cwd)
    folders = [run.roles.value(at) for at in run.roles.having("dir")]
    for folder in folders[:8] or ["~"] * (run.name == "cd"):
        resolved = resolve("/tmp/scratch" if folder.startswith("$(mktemp") else folder, run.cwd)
        if resolved.count("$") <= run.cwd.count("$"):  # or it holds a value that is not known
            run.cwd = resolved[:4096]
    if run.name == "popd" or (run.name, folders) == ("cd", ["-"]):
        run.cwd = scope.cwd = scope.earlier.pop() if scope.earlier else scope.cwd
    elif run.name in ("cd", "pushd"):
        scope.earlier.append(scope.cwd)
        scope.cwd = run.cwd
    return run


def _found_by(run: Run) -> str:
    """What `{}` stands for in `find src -name '*.rs' -exec`, as far as that tells."""
    words = run.words
    if "-name" not in words[:-1] or not run.roles.operands:
        return "{}"
    return f"{words[run.roles.operands[0]]}/{words[words.index('-name') + 1]}"


def _assign(run: Run, carried: list[Flow], scope: Scope, sure: bool) -> None:
    for at, word in enumerate(run.words[: len(carried)]):
        if is_assignment(word):
            target, _, value = word.partition("=")
            run.roles.offsets[at] = len(target) + 1
            name = target.rstrip("+")
            earlier = scope.variables.get(name, [])
            if name != target and earlier:  # `+=`, which adds an item to an array
                value = f"{earlier[-1].text}{' ' * run.typed[at].typed.endswith(')')}{value}"
                scope.spend(len(value))
            kept = [] if sure else earlier[1 - _MOST_VALUES :]
            scope.variables[name] = [*kept, Flow(value, carried[at].sources)]
