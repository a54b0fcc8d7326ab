"""Translate a line of Windows' `cmd` into POSIX commands that do the same acts."""

from jit_context.hints import Callable, Iterator
from jit_context.shell.syntax import Unparsable
from jit_context.shell.translation import as_path, command, program_name, quote, windows_variable

_SIGNS = ("&&", "||", ">>", ">&", "&", "|", "\n", ">", "<", "(", ")")
_SEPARATORS = {"&&": " && ", "||": " || ", "|": " | "}
_TAKE_PATHS = {
    "type": "cat",
    "more": "cat",
    "fc": "diff",
    "dir": "ls",
    "cd": "cd",
    "chdir": "cd",
    "pushd": "pushd",
    "md": "mkdir",
    "mkdir": "mkdir",
    "copy": "cp",
    "xcopy": "cp",
    "move": "mv",
}
_COMPARISONS = ("==", "equ", "neq", "lss", "leq", "gtr", "geq")


def joined(arguments: list[str]) -> str:
    """Return the line that `cmd /c` makes of its arguments."""
    if len(arguments) == 1:
        line = arguments[0]
        return line[1:-1] if line.startswith('""') and line.endswith('"') else line
    first, *rest = arguments or [""]
    if " " in first and first.lower().endswith((".exe", ".cmd", ".bat")):
        first = f'"{first}"'
    return " ".join([first, *(f'"{word}"' if " " in word and '"' not in word else word for word in rest)])


def to_posix(line: str, spend: Callable[[int], None]) -> str:
    spend(len(line))
    script: list[str] = []
    words: list[str] = []
    redirects: list[str] = []
    redirect = separator = ""
    for text, is_sign in [*_tokens(line), ("&", True)]:
        if is_sign and text[-1] in "<>&" and text[0] != "&":
            redirect = text
        elif not is_sign and redirect:
            target = "/dev/null" if text.lower() == "nul" else _path(text)
            redirects.append(redirect + quote(target))
            redirect = ""
        elif not is_sign:
            words.append(text)
        else:
            if acts := _acts(_without_prefixes(words)):
                script += [separator, " ".join([acts, *redirects])]
                separator = "\n"
            if script and text in _SEPARATORS:
                separator = _SEPARATORS[text]
            words, redirects = [], []
    return "".join(script)


def _tokens(line: str) -> Iterator[tuple[str, bool]]:
    """Yield each word without its quotes, and each sign. A backslash escapes nothing here: `^` does."""
    word: list[str] = []
    at, in_quotes = 0, False
    while at < len(line):
        char = line[at]
        if char == '"':
            in_quotes = not in_quotes
            word.append("")
        elif in_quotes or char not in "^ \t\r\n&|<>()" or (char == "(" and word):
            word.append(char)
        elif char == "^":
            at += 1
            word.append(line[at : at + 1].strip("\n"))
        elif line.startswith("<<", at):
            raise Unparsable("cmd has no heredocs")
        else:
            stream = word.pop() if char == ">" and word in (["1"], ["2"]) else ""
            if word:
                yield _expanded("".join(word)), False
                word = []
            if sign := next((sign for sign in _SIGNS if line.startswith(sign, at)), ""):
                yield stream + sign, True
                at += len(sign) - 1
        at += 1
    if word:
        yield _expanded("".join(word)), False


def _expanded(word: str) -> str:
    pieces = word.split("%")
    names = pieces[1:-1:2]
    if len(pieces) % 2 == 0 or not all(name.isidentifier() for name in names):
        return word
    pieces[1:-1:2] = [windows_variable(name) or f"${name}" for name in names]
    return "".join(pieces)


def _without_prefixes(words: list[str]) -> list[str]:
    """Return the command behind `if exist x`, `else`, `do`, `call` and `start`."""
    lowered = [word.lower().lstrip("@") for word in words] + [""] * 4
    at = 0
    while at < len(words):
        if lowered[at] in ("else", "do", "call"):
            at += 1
        elif lowered[at] == "start":
            at += 1
            while at < len(words) and lowered[at][:1] in ("/", ""):
                at += 1
        elif lowered[at] == "if":
            at += 1
            while lowered[at] in ("/i", "not"):
                at += 1
            if lowered[at] in ("exist", "defined", "errorlevel"):
                at += 2
            else:
                at += 3 if lowered[at + 1] in _COMPARISONS else 1
        else:
            break
    return words[at:]


def _acts(words: list[str]) -> str:
    """A built-in command stands both as it was typed, for rules that name it, and as its POSIX act."""
    if not words:
        return ""
    first = words[0].lstrip("@")
    head, slash, attached = first.partition("/")
    if head.lower() in ("rd", "rmdir", "del", "erase", "dir"):  # `rd/s/q x`
        first, words = head, [head, *filter(None, [slash + attached]), *words[1:]]
    name, arguments = program_name(first), words[1:]
    if name in ("rem", "for", "title") or name.startswith("::"):
        return ""
    if name in ("echo", "echo."):
        return command("echo", *arguments)
    if name == "set":
        return _set(arguments)
    if act := _file_act(name, arguments):
        is_posix_too = name in ("rmdir", "type", "more", "cd", "pushd", "mkdir", "find")
        return act if is_posix_too else f"{{ {command(name, *_masked(name, arguments))}; {act}; }}"
    return command(name, *arguments)


def _masked(name: str, arguments: list[str]) -> list[str]:
    return [] if name == "findstr" else arguments


def _set(arguments: list[str]) -> str:
    name, equals, value = " ".join(arguments).partition("=")
    if not equals:
        return command("printenv", name) if name else "printenv"
    return f"export {name}={quote(value)}" if name.isidentifier() else ""


def _file_act(name: str, arguments: list[str]) -> str:
    switches = {part.lower() for word in arguments if _is_switch(word) for part in word.split("/")}
    paths = [_path(word) for word in arguments if not _is_switch(word)]
    if "?" in switches:
        return ""
    if name in ("rd", "rmdir"):
        return command("rm", "-r", "-f", *paths) if "s" in switches else command("rmdir", *paths)
    if name in ("del", "erase"):
        return command("rm", "-r", "-f", *paths) if "s" in switches else command("rm", "-f", *paths)
    if name in ("ren", "rename") and len(paths) == 2:
        folder, slash, _ = paths[0].rpartition("/")
        return command("mv", paths[0], folder + slash + paths[1])
    if name in ("findstr", "find"):
        has_pattern = any(word.lower().startswith("/c:") for word in arguments)
        return command("grep", "-e", "…", *(paths if has_pattern else paths[1:]))
    if name == "format":
        return command("mkfs", "/dev/disk")
    if name == "robocopy":
        return command("cp", "-r", *paths[:2])
    return command(_TAKE_PATHS[name], *paths) if name in _TAKE_PATHS else ""


def _is_switch(word: str) -> bool:
    """`/s`, `/s/q` and `/a:h` are switches, and `/tmp/x` is a path."""
    parts = word.partition(":")[0].split("/")
    return word.startswith("/") and len(word) > 1 and (all(len(part) < 3 for part in parts) or word.lower() == "/mir")


def _path(word: str) -> str:
    path = word.replace("\\", "/")
    if path.endswith("*.*"):
        path = path.removesuffix(".*")
    return path + "/" if len(path) == 2 and path[1] == ":" else as_path(path)
