"""Follow a scanned line as a shell would. What only some lines have is in `follow/`, and is loaded for those."""

from jit_context.model import limits
from jit_context.model.call import POSIX, POWERSHELL
from jit_context.shell.expand import Flow, Scope
from jit_context.shell.flags import is_assignment
from jit_context.shell.follow.compounds import follow_compound
from jit_context.shell.follow.folders import change_folder
from jit_context.shell.follow.started import follow_what_it_starts
from jit_context.shell.follow.text import read_as_text
from jit_context.shell.follow.variables import assign, follow_with_each_value, read_into_variable
from jit_context.shell.follow.writing import note_copy_to_new_file, note_downloads, note_redirects, note_writes
from jit_context.shell.listing import with_input_as_arguments
from jit_context.shell.output import literal_output
from jit_context.shell.run import INPUT, MENTIONS, Run, is_phrase
from jit_context.shell.scanner import scan
from jit_context.shell.syntax import WORK_PER_COMMAND, Command, PastLimit, Source, Unparsable, Word

_WORK_PER_WORD = 4
_DECLARERS = ("export", "declare", "local", "readonly", "typeset")
_CHANGE_FOLDER = ("cd", "pushd", "popd")
_PRINT_WHAT_IS_SPELT_OUT = ("echo", "printf", "cat", "tee")


class Line:
    """Every command that a line would run, in order. `failure` says why it could only be read as text."""

    def __init__(self, text: str, cwd: str, shell: str = POSIX) -> None:
        self.text = text
        self.cwd = cwd
        self.failure = ""
        self.notices: list[str] = []  # of the limits that it met
        self.has_guessed_files = False  # in a folder that is not known; set when its files are sought
        follower = _Follower()
        self.runs = follower.runs
        self.sources = follower.sources
        self.files = follower.files
        try:
            if shell == POWERSHELL:
                from jit_context.shell.powershell.translator import to_posix

                text = to_posix(text, follower.spend)
            follower.script(text, Scope(cwd, follower.substitution, follower.spend), Flow())
        except Unparsable as error:
            self.failure = str(error)
            self.runs, self.notices = read_as_text(self.text, cwd, error)


class _Follower:
    """`follow/follower.py` explains the part of this that the other modules use."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.sources: list[Source] = []
        self.files: dict[str, Flow] = {}
        self.functions: dict[str, list[Command]] = {}
        self.exported: list[Run] = []
        self._work = 0

    def spend(self, amount: int) -> None:
        self._work += amount
        if self._work > limits.COMMAND_WORK.most:
            raise PastLimit(limits.COMMAND_WORK)

    def script(self, text: str, scope: Scope, stdin: Flow) -> Flow:
        source = Source(text)
        self.sources.append(source)
        commands = scan(source, scope.depth)
        self.spend(len(text))
        return self.commands(commands, scope, stdin)

    def substitution(self, commands: list[Command], scope: Scope) -> Flow:
        first = len(self.runs)
        output = self.commands(commands, scope, Flow())
        for run in self.runs[first:]:
            run.status_counts = False
        return output

    def commands(self, commands: list[Command], scope: Scope, stdin: Flow, always_runs: bool = True) -> Flow:
        outputs: list[Flow] = []
        before, piped = ";", stdin
        for command in commands:
            first = len(self.runs)
            output = self._command(command, scope, piped, always_runs and before not in ("&&", "||"))
            counting = [run for run in self.runs[first:] if run.status_counts]
            if counting:
                counting[0].before = before
                counting[-1].then = command.then or ";"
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
            return follow_compound(self, command, scope, stdin, always_runs)
        if scope.variables:
            return follow_with_each_value(self, command, scope, stdin, always_runs)
        return self.simple_command(command, scope, stdin, always_runs)

    def simple_command(self, command: Command, scope: Scope, stdin: Flow, always_runs: bool) -> Flow:
        words, typed, carried = _expanded(command, scope)
        run = self.start(words, scope, stdin)
        run.typed = typed
        if command.redirects:
            stdin = note_redirects(self, command, run, scope, stdin)
        if not run.roles.starts or run.tool in _DECLARERS:
            assign(self, run, carried, scope, always_runs)
        elif run.tool == "read":
            read_into_variable(run, scope, stdin)
        output = self.follow(run, carried, scope, stdin)
        if run.redirects or run.tool == "tee":
            return note_writes(self, run, output)
        return output

    def start(self, words: list[str], scope: Scope, stdin: Flow) -> Run:
        self.spend(WORK_PER_COMMAND + _WORK_PER_WORD * len(words) + len(scope.cwd))
        run = Run(words, scope.cwd)
        if len(run.roles.chain) > 1 and (stdin.text or stdin.sources):
            run = with_input_as_arguments(run, stdin.text, stdin.sources, self.spend)
        run.mounts = [run.roles.value(at) for at in run.roles.having("mount")] or scope.mounts
        run.is_cwd_guessed = scope.is_cwd_guessed
        if run.tool in _CHANGE_FOLDER or "dir" in run.roles.of:
            change_folder(run, scope)
        if run.tool == "cp":
            note_copy_to_new_file(self, run)
        return run

    def follow(self, run: Run, carried: list[Flow], scope: Scope, stdin: Flow) -> Flow:
        self.runs.append(run)
        run.stdin = stdin.text
        run.fed_by = {at: flow.sources for at, flow in [*enumerate(carried), (INPUT, stdin)] if flow.sources}
        if self._may_start_more(run, carried, stdin):
            output, passed_on = follow_what_it_starts(self, run, carried, scope, stdin)
            if output:
                return output
        else:
            passed_on = stdin.sources
        self.spend(len(passed_on))
        if run.tool in _PRINT_WHAT_IS_SPELT_OUT:
            run.output = literal_output(run, self.files, scope)
        elif run.tool in ("curl", "wget"):
            note_downloads(self, run)
        return Flow(run.output, [*passed_on, run])

    def _may_start_more(self, run: Run, carried: list[Flow], stdin: Flow) -> bool:
        """False for most commands: those whose words and input can only be data."""
        roles = run.roles
        if self.files or self.functions or roles.inner or "script" in roles.of or "query" in roles.of:
            return True
        if roles.last.trait("language") or roles.last.has("one-query"):
            return True
        if (stdin.text or stdin.sources or self.exported) and (roles.input or not roles.known):
            return True
        if any(flow.sources or flow.text is not None for flow in carried):
            return True
        return any(is_phrase(word) and role not in MENTIONS for word, role in zip(run.words, roles.of, strict=True))


def _expanded(command: Command, scope: Scope) -> tuple[list[str], list[Word], list[Flow]]:
    """The command's words; and for each, the typed word that it came from, and what flowed into that."""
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
    """The output of several commands, one after the other."""
    if len(outputs) == 1:
        return outputs[0]
    texts = [output.text for output in outputs if output.text is not None]
    is_all_known = bool(texts) and len(texts) == len(outputs)
    return Flow("".join(texts) if is_all_known else None, [run for output in outputs for run in output.sources])
