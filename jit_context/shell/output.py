"""What a command prints, where the line spells that out."""

from jit_context.shell.expand import Flow, resolve
from jit_context.shell.run import Run


def literal_output(run: "Run", files: dict[str, Flow]) -> str | None:
    arguments = run.words[run.roles.starts[-1] + 1 :] if run.roles.starts else []
    if run.name == "echo":
        options = arguments.pop(0) if arguments[:1] in (["-e"], ["-n"], ["-E"], ["-en"], ["-ne"]) else ""
        text = " ".join(arguments)
        return (_unescape(text) if "e" in options else text) + "\n" * ("n" not in options)
    if run.name == "printf" and arguments:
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
    if len(given) * len(template) > 1_000_000 or "%" in head + "".join(rest):
        return None
    given += [""] * (-len(given) % len(rest))
    return "".join(head * (at % len(rest) == 0) + word + rest[at % len(rest)] for at, word in enumerate(given))


def _unescape(text: str) -> str:
    if "\\" not in text:
        return text
    from jit_context.shell.nested import unescape

    return unescape(text)
