"""Follow a scanned line as a shell would: fill in what is literal, and trace where text flows."""

from jit_context import system
from jit_context.match.shell.programs import base_name, is_assignment
from jit_context.match.shell.run import MENTIONS, Run, cut_loosely, is_phrase
from jit_context.match.shell.scanner import DEEPEST, Command, Part, Source, Unparsable, Word, scan, unescape

_MOST_WORK = 4_000_000  # characters, as variables and functions can multiply a short line without end
_WORK_PER_COMMAND = 150
_MOST_VALUES = 16
_DECLARERS = ("export", "declare", "local", "readonly", "typeset")


class Flow:
    """Text on its way: its value, if the line spells it out, and the commands whose mentions may be in it."""

    def __init__(self, text: str | None = None, sources: list[Run] | None = None) -> None:
        self.text = text
        self.sources = sources or []


class _Scope:
    def __init__(self, cwd: str, variables: dict[str, list[Flow]], depth: int = 0) -> None:
        self.cwd = cwd
        self.variables = variables  # each with every value that it might have
        self.depth = depth


class Line:
    """Every command that a line would run, in order. `failure` says why it could only be read as text."""

    def __init__(self, text: str, cwd: str) -> None:
        self.text = text
        self.runs: list[Run] = []
        self.sources: list[Source] = []
        self.files: dict[str, Flow] = {}  # what the line itself writes
        self.failure = ""
        self._functions: dict[str, list[Command]] = {}
        self._exported: list[Run] = []
        self._work = 0
        try:
            self._script(text, _Scope(cwd, {}), Flow())
        except Unparsable as error:
            self.failure = str(error)
            self.runs = cut_loosely(text[:20_000], Run([], cwd), anchors=True)

    def _spend(self, amount: int) -> None:
        self._work += amount
        if self._work > _MOST_WORK:
            raise Unparsable("it expands to too much")

    def _within(self, scope: _Scope, shared: bool = False) -> _Scope:
        if scope.depth >= DEEPEST:
            raise Unparsable(f"it nests more than {DEEPEST} deep")
        self._spend(len(scope.variables))
        return _Scope(scope.cwd, scope.variables if shared else dict(scope.variables), scope.depth + 1)

    def _script(self, text: str, scope: _Scope, stdin: Flow) -> Flow:
        self._spend(len(text))
        self.sources.append(source := Source(text))
        return self._commands(scan(source, scope.depth), scope, stdin)

    def _commands(self, commands: list[Command], scope: _Scope, stdin: Flow, sure: bool = True) -> Flow:
        outputs: list[Flow] = []
        before, piped = ";", stdin
        for command in commands:
            first = len(self.runs)
            certain = sure and before not in ("&&", "||")
            output = (self._compound if command.kind else self._simple)(command, scope, piped, certain)
            made = [run for run in self.runs[first:] if run.telling]
            if made:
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

    def _compound(self, command: Command, scope: _Scope, stdin: Flow, certain: bool) -> Flow:
        carrier = Run([], scope.cwd)  # for its redirects and its loop's words
        carrier.telling = False
        stdin = self._redirect(command, carrier, scope, stdin)
        listed = [self._expand(word, scope, {}) for word in command.words]
        for word in command.words:
            word.source.hidden.append((word.start, word.end))
        if command.kind == "function":
            self._functions[command.words[0].typed] = command.body
        elif command.kind in ("for", "select") and listed:
            values = [Flow(field, flow.sources) for fields, flow in listed[2:] for field in fields]
            scope.variables[command.words[0].typed] = values
        inner = self._within(scope, shared=command.kind != "(")
        output = self._commands(command.body, inner, stdin, certain and command.kind in ("(", "{"))
        scope.cwd = scope.cwd if command.kind in ("(", "function") else inner.cwd
        if carrier.redirects:
            self.runs.append(carrier)
        return self._write(carrier, output)

    def _simple(self, command: Command, scope: _Scope, stdin: Flow, certain: bool) -> Flow:
        """Once for each value of a variable in it that may have several."""
        names = [part.name for word in command.words for part in word.parts if part.name in scope.variables]
        name = max(names, key=lambda name: len(scope.variables[name]), default="")
        values = scope.variables.get(name, [])
        if len(values) < 2:
            return self._once(command, scope, stdin, certain, {})
        if len(values) > _MOST_VALUES:
            values = [*values[:_MOST_VALUES], Flow(" ".join(value.text or "" for value in values[_MOST_VALUES:]))]
        outputs = [self._once(command, scope, stdin, False, {name: value}) for value in values]
        return Flow(None, [run for output in outputs for run in output.sources])

    def _once(self, command: Command, scope: _Scope, stdin: Flow, certain: bool, chosen: dict[str, Flow]) -> Flow:
        words: list[str] = []
        typed: list[Word] = []
        carried: list[Flow] = []
        assigning = True
        for word in command.words:
            is_value = is_assignment(word.typed) and (assigning or words[0] in _DECLARERS)
            assigning = assigning and is_value
            fields, flow = self._expand(word, scope, chosen, split=not is_value)
            words += fields
            typed += [word] * len(fields)
            carried += [flow] * len(fields)
        run = self._start(words, scope, stdin)
        run.typed = typed
        stdin = self._redirect(command, run, scope, stdin, chosen)
        self._assign(run, carried, scope, certain)
        return self._write(run, self._follow(run, carried, scope, stdin))

    def _start(self, words: list[str], scope: _Scope, stdin: Flow) -> Run:
        self._spend(_WORK_PER_COMMAND + 4 * len(words))
        run = Run(words, scope.cwd)
        if stdin.text and any(base_name(words[at]) == "xargs" for at in run.roles.starts[:-1]):
            self._spend(len(stdin.text))
            given = [word.replace("{}", stdin.text.strip()) for word in words]
            run = Run(given if given != words else words + stdin.text.split(), scope.cwd)
        for at in run.roles.having("dir"):
            run.cwd = resolve(run.roles.value(at), run.cwd)
        if run.name in ("cd", "pushd"):
            target = [run.words[at] for at in run.roles.operands] or ["~"]
            if target != ["-"] and "$" not in target[0].removeprefix("$HOME"):
                scope.cwd = resolve(target[0], scope.cwd)
            run.cwd = scope.cwd
        return run

    def _assign(self, run: Run, carried: list[Flow], scope: _Scope, certain: bool) -> None:
        if run.roles.starts and run.name not in _DECLARERS:
            return
        for at, word in enumerate(run.words):
            if is_assignment(word):
                name, _, value = word.partition("=")
                run.roles.offsets[at] = len(name) + 1
                earlier = scope.variables.get(name.rstrip("+"), [])
                if name.endswith("+") and earlier:
                    value = f"{earlier[-1].text}{' ' * run.typed[at].typed.endswith(')')}{value}"
                kept = [] if certain else earlier[-_MOST_VALUES + 1 :]
                scope.variables[name.rstrip("+")] = [*kept, Flow(value, carried[at].sources)]
        if run.name == "export":
            self._exported.append(run)

    def _follow(self, run: Run, carried: list[Flow], scope: _Scope, stdin: Flow) -> Flow:
        """Record the command and whatever it runs in turn. Returns its output."""
        self.runs.append(run)
        roles, words = run.roles, run.words
        run.stdin = stdin.text
        passed = [] if not roles.known and roles.starts else list(stdin.sources)
        for at, role in enumerate(roles.of):
            flow = carried[at] if at < len(carried) else Flow()
            if self.files and (role in ("read", "program", "shell") or (role == "any" and not roles.is_checker)):
                flow = self.files.get(resolve(roles.value(at), run.cwd), flow)
            if role == "shell" or (role == "program" and flow.text is not None and "/" in words[at]):
                self._run_as_shell(flow, run, scope)
            elif role in ("any", "program", "script", "inner") or (
                role == "assignment" and not roles.known and roles.starts
            ):
                self._expose(flow.sources, anchors=role != "any")
                if flow.text is not None and role == "any":
                    self._cut(flow.text, run, anchors=False)
            else:
                passed += flow.sources
            if role in ("any", "value", "flag") or (role == "assignment" and roles.starts):
                text = words[at].partition("=")[2] if role in ("flag", "assignment") else roles.value(at)
                if is_phrase(text):
                    self._cut(text, run, anchors=True)
        self._spend(len(passed))
        if scripts := roles.having("script"):
            return self._nested(" ".join(map(roles.value, scripts)), run, scope, stdin)
        for start, end in roles.inner:
            inner = self._start(words[start:end], scope, Flow())
            inner.telling = False
            self._follow(inner, [], self._within(scope), Flow())
        if run.name in self._functions:
            inner_scope = self._with_arguments(scope, [run.name, *words[roles.starts[-1] + 1 :]])
            for at in range(roles.starts[-1] + 1, len(words)):
                roles.of[at] = "inner"
            return self._commands(self._functions[run.name], inner_scope, stdin)
        if (
            roles.program
            and roles.program.operands[0] == "shell"
            and all(words[at] == "-" or "-s" in roles.flags for at in roles.operands)
        ):
            self._run_as_shell(stdin, run, scope)
        elif roles.starts and not roles.known:
            self._expose([*stdin.sources, *self._exported], anchors=False)
            self._exported = []
            if stdin.text:
                self._cut(stdin.text, run, anchors=False)
        run.output = _literal_output(run, self.files)
        return Flow(run.output, [*passed, run])

    def _with_arguments(self, scope: _Scope, arguments: list[str]) -> _Scope:
        inner = self._within(scope)
        inner.variables |= {str(number): [Flow(word)] for number, word in enumerate(arguments[:10])}
        inner.variables["@"] = inner.variables["*"] = [Flow(" ".join(arguments[1:]))]
        return inner

    def _nested(self, text: str, run: Run, scope: _Scope, stdin: Flow) -> Flow:
        arguments = [run.words[at] for at in run.roles.operands if run.roles.of[at] == "any"]
        inner = self._with_arguments(scope, arguments) if arguments else self._within(scope, shared=run.name == "eval")
        inner.variables |= {
            run.words[at].partition("=")[0]: [Flow(run.roles.value(at))] for at in run.roles.having("assignment")
        }
        inner.cwd = run.cwd
        run.telling = False
        return self._script(text, inner, stdin)

    def _run_as_shell(self, flow: Flow, run: Run, scope: _Scope) -> None:
        if flow.text is None:
            self._expose(flow.sources, anchors=True)
        elif flow.text.startswith("#!") and "sh" not in flow.text.partition("\n")[0]:
            self._cut(flow.text, run, anchors=False)
        else:
            self._nested(flow.text, run, scope, Flow())

    def _expose(self, sources: list[Run], anchors: bool) -> None:
        for source in sources:
            if not source.flows_on and source.roles.flags.isdisjoint(_NAMES_ONLY.get(source.name, ())):
                source.flows_on = True
                texts = [" ".join(map(source.roles.value, source.roles.having(*MENTIONS))), source.stdin or ""]
                self._cut("\n".join([source.output] if source.output else texts), source, anchors)

    def _cut(self, text: str, run: Run, anchors: bool) -> None:
        self._spend(len(text) + _WORK_PER_COMMAND * sum(map(text.count, "\n;|&")))
        self.runs += cut_loosely(text, run, anchors)

    def _redirect(
        self, command: Command, run: Run, scope: _Scope, stdin: Flow, chosen: dict[str, Flow] | None = None
    ) -> Flow:
        """Note the redirects, and return what the command is fed."""
        for sign, word in command.redirects:
            fields, flow = self._expand(word, scope, chosen or {}, split=False)
            if "<<" in sign:
                run.heredocs.append(word)
                stdin = Flow(fields[0] + "\n" * sign.endswith("<<<"), flow.sources)
                continue
            run.redirects.append((sign, fields[0]))
            if sign.endswith("<"):
                stdin = flow if flow.sources else self.files.get(resolve(fields[0], run.cwd), Flow())
        return stdin

    def _write(self, run: Run, output: Flow) -> Flow:
        if any(word.startswith(">(") for word in [*run.words, *(target for _, target in run.redirects)]):
            self._expose(output.sources, anchors=True)
        redirected = [(sign, target) for sign, target in run.redirects if sign in (">", ">>", ">|", "1>", "&>")]
        for sign, target in redirected + [
            (">", run.words[at]) for at in run.roles.having("write") if run.name == "tee"
        ]:
            path = resolve(target, run.cwd)
            earlier = self.files.get(path, Flow("")) if sign == ">>" else Flow("")
            text = None if output.text is None or earlier.text is None else earlier.text + output.text
            self._spend(len(text or "") + len(earlier.sources))
            self.files[path] = Flow(text, earlier.sources + output.sources)
        return Flow("") if redirected else output

    def _expand(self, word: Word, scope: _Scope, chosen: dict[str, Flow], split: bool = True) -> tuple[list[str], Flow]:
        """The word's fields, and what flows in through its substitutions."""
        parts = word.parts
        if len(parts) == 1 and parts[0].kind == "text":
            return _braces(parts[0].text) if split and not parts[0].quoted else [parts[0].text], Flow()
        fields: list[list[str]] = [[]]
        carried = Flow()
        for part in parts:
            flow = self._value(part, scope, chosen)
            carried.sources += flow.sources
            if part.kind == "process":
                carried.text = flow.text
            text = flow.text if flow.text is not None and part.kind != "process" else _stand_in(part, flow)
            self._spend(len(text) + len(flow.sources))
            spreads = not part.quoted or part.name == "@" or part.text.endswith("[@]}")
            if split and spreads and part.kind in ("variable", "command") and flow.text is not None:
                for number, piece in enumerate(f"x{text}x".split()):
                    fields += [[]] * bool(number)
                    fields[-1] = [*fields[-1], piece[not number :]]
                fields[-1][-1] = fields[-1][-1][:-1]
            else:
                fields[-1].append(text)
        whole = ["".join(field) for field in fields]
        return [field for field in whole if field] or [""] * (not split or any(part.quoted for part in parts)), carried

    def _value(self, part: Part, scope: _Scope, chosen: dict[str, Flow]) -> Flow:
        if part.kind == "text":
            return Flow(part.text)
        if part.kind in ("command", "process"):
            first = len(self.runs)
            output = self._commands(part.commands, self._within(scope), Flow())
            for run in self.runs[first:]:
                run.telling = False
            if output.text is None:
                return output
            return Flow(output.text if part.kind == "process" else output.text.rstrip("\n"), output.sources)
        expanded = [self._expand(word, scope, chosen, split=False) for word in part.words]
        if values := scope.variables.get(part.name):
            return chosen.get(part.name, values[-1])
        literal = part.kind == "array" or (part.name and expanded)
        text = " ".join(fields[0] for fields, _ in expanded) if literal else None
        return Flow(text, [run for _, flow in expanded for run in flow.sources])


_NAMES_ONLY = dict.fromkeys(("grep", "rg", "ag"), ("-l", "-L", "-c", "-q", "--files-with-matches", "--count"))


def _stand_in(part: Part, flow: Flow) -> str:
    """How a value that is not known is shown. A substitution's mentions stay hidden."""
    if part.kind == "variable":
        return part.text
    opener = "$(" if part.kind == "command" else part.text[:2]
    return opener + " | ".join(" ".join(run.masked()) for run in flow.sources if run.words)[:2000] + ")"


def _braces(text: str) -> list[str]:
    """The simplest brace expansion: one pair, with commas."""
    if text.count("{") != 1 or text.count(",") > 64:
        return [text]
    head, _, rest = text.partition("{")
    inner, closed, tail = rest.partition("}")
    return [head + item + tail for item in inner.split(",")] if closed and "," in inner else [text]


def _literal_output(run: Run, files: dict[str, Flow]) -> str | None:
    arguments = run.words[run.roles.starts[-1] + 1 :] if run.roles.starts else []
    if run.name == "echo":
        options = arguments.pop(0) if arguments[:1] in (["-e"], ["-n"], ["-E"], ["-en"], ["-ne"]) else ""
        text = " ".join(arguments)
        return (unescape(text) if "e" in options else text) + "\n" * ("n" not in options)
    if run.name == "printf" and arguments:
        head, *rest = unescape(arguments[0]).split("%s")
        given = arguments[1:]
        if not rest and not given:
            return head
        if rest and len(given) < 100 and "%" not in head + "".join(rest):
            given += [""] * (-len(given) % len(rest))
            return "".join(head * (at % len(rest) == 0) + word + rest[at % len(rest)] for at, word in enumerate(given))
    if run.name == "tee" or (run.name == "cat" and arguments in ([], ["-"])):
        return run.stdin
    if run.name == "cat" and len(arguments) == 1:
        return files.get(resolve(arguments[0], run.cwd), Flow()).text
    return None


def resolve(path: str, cwd: str) -> str:
    for name, folder in (("~", ""), ("$HOME", ""), ("${HOME}", ""), ("$PWD", cwd), ("${PWD}", cwd), ("$(pwd)", cwd)):
        if path.startswith(name) and path[len(name) : len(name) + 1] in ("", "/"):
            return system.absolute((folder or system.home()) + path[len(name) :])
    return system.absolute(path or ".", cwd)
