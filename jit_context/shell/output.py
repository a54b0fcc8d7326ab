"""What a command prints, where the line spells that out."""

from jit_context.shell.expand import Flow, Scope, resolve
from jit_context.shell.run import Run
from jit_context.shell.scanner import unescape


def literal_output(run: Run, files: dict[str, Flow], scope: Scope) -> str | None:
    arguments = run.words[run.roles.starts[-1] + 1 :] if run.roles.starts else []
    if run.name == "echo":
        options = arguments.pop(0) if arguments[:1] in (["-e"], ["-n"], ["-E"], ["-en"], ["-ne"]) else ""
        text = " ".join(arguments)
        ending = "" if "n" in options else "\n"
        return (_unescape(text) if "e" in options else text) + ending
    if run.name == "printf" and arguments:
        scope.spend(len(arguments) * len(arguments[0]))
        return _printf(_unescape(arguments[0]), arguments[1:])
    if run.name == "tee" or (run.name == "cat" and arguments in ([], ["-"])):
        return run.stdin
    if run.name == "cat" and len(arguments) == 1:
        return files.get(resolve(arguments[0], run.cwd), Flow()).text
    return None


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


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return unescape(text)
