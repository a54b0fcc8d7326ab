"""What a command prints, and which files that ends up in, so that a later command that uses it can be followed."""

from jit_context import system
from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.run import Run
from jit_context.shell.scanner import unescape
from jit_context.shell.syntax import Command
from jit_context.shell.trace import Trace

_TO_FILE = (">", ">>", ">|", "1>", "&>")


def literal_output(run: Run, trace: Trace) -> str | None:
    """Return what the command prints, if the line spells that out."""
    arguments = run.words[run.roles.starts[-1] + 1 :] if run.roles.starts else []
    if run.name == "echo":
        options = arguments.pop(0) if arguments[:1] in (["-e"], ["-n"], ["-E"], ["-en"], ["-ne"]) else ""
        text = " ".join(arguments)
        ending = "" if "n" in options else "\n"
        return (unescape(text) if "e" in options else text) + ending
    if run.name == "printf" and arguments:
        trace.spend(len(arguments) * len(arguments[0]))
        return _printf(unescape(arguments[0]), arguments[1:])
    if run.name == "tee" or (run.name == "cat" and arguments in ([], ["-"])):
        return run.stdin
    if run.name == "cat" and len(arguments) == 1:
        return trace.files.get(resolve(arguments[0], run.cwd), Flow()).text
    if run.name == "mktemp":
        return _temporary_name(run, number=len(trace.runs)) + "\n"
    return None


def _temporary_name(run: Run, number: int) -> str:
    """Make up the name that `mktemp` prints. Like the real one, it is new, and differs for each call."""
    invocation = run.roles.last
    template = run.words[invocation.operands[0]] if invocation.operands else "tmp.XXXXXXXXXX"
    if "-p" in invocation.values:
        template = f"{invocation.values['-p'][-1]}/{template}"
    elif not invocation.operands or not invocation.flags.isdisjoint(["-t", "--tmpdir"]):
        template = f"/tmp/{template}"
    return resolve(f"{template}-{number}", run.cwd)


def _printf(template: str, given: list[str]) -> str | None:
    head, *rest = template.split("%s")
    if not rest:
        return None if given else head
    if "%" in head + "".join(rest):
        return None
    given += [""] * (-len(given) % len(rest))
    pieces = []
    for start in range(0, len(given), len(rest)):  # the template is used again for as long as there are arguments
        pieces.append(head)
        pieces += [word + after for word, after in zip(given[start : start + len(rest)], rest, strict=True)]
    return "".join(pieces)


def note_redirects(trace: Trace, command: Command, run: Run, scope: Scope, stdin: Flow) -> Flow:
    """Record the command's redirects, and return what it is fed."""
    for sign, word in command.redirects:
        (target,), flow = scope.expand(word, split=False)
        if "<<" in sign:
            run.heredocs.append(word)
            stdin = Flow(f"{target}\n" if sign.endswith("<<<") else target, flow.sources)
        else:
            run.redirects.append((sign, target))
            if sign.endswith("<"):
                stdin = flow if flow.sources else trace.files.get(resolve(target, run.cwd), Flow())
    return stdin


def note_writes(trace: Trace, run: Run, output: Flow) -> Flow:
    """Record what redirects and `tee` write, and return what is left for the next command."""
    if any(word.startswith(">(") for word in [*run.words, *(target for _, target in run.redirects)]):
        trace.expose(output.sources, may_be_command=True)
    redirected = [(sign == ">>", target) for sign, target in run.redirects if sign in _TO_FILE]
    teed = [("--append" in run.roles.flags, run.words[at]) for at in run.roles.operands if run.tool == "tee"]
    for appends, target in redirected + teed:
        path = resolve(target, run.cwd)
        earlier = trace.files.get(path, Flow("")) if appends else Flow("")
        text = None if output.text is None or earlier.text is None else earlier.text + output.text
        trace.spend((len(earlier.text or "") + len(earlier.sources)) // 100)  # copying is quick
        trace.files[path] = Flow(text, earlier.sources + output.sources)
    return Flow("") if redirected else output


def note_downloads(trace: Trace, run: Run) -> None:
    roles = run.roles
    names = [roles.value(at) for at in roles.having("download")]
    if not names and (run.tool == "wget" or "--remote-name" in roles.flags):
        names = [run.words[at].partition("?")[0].rpartition("/")[2] for at in roles.operands]
    for name in names:
        if name not in ("", "-"):
            trace.files[resolve(name, run.cwd)] = Flow(None, [run])


def note_copy_to_new_file(trace: Trace, run: Run) -> None:
    """A `cp` that can overwrite nothing counts as `cp --no-clobber`."""
    if not run.roles.operands:
        return
    target = run.words[run.roles.operands[-1]]
    is_guarded = bool(trace.runs) and _goes_on_only_if_missing(trace.runs[-1], target)
    if is_guarded or not system.exists(resolve(target, run.cwd)):
        run.roles.flags.add("--no-clobber")


def _goes_on_only_if_missing(run: Run, file: str) -> bool:
    """It is a test such as `[ -f .env ] ||` and `[ ! -f .env ] &&`."""
    if run.tool not in ("test", "[", "[[") or file not in run.words:
        return False
    is_negated = "!" in run.words
    return is_negated != (run.then == "||")
