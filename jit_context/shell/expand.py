"""Fill in a word as the shell would, as far as the line itself spells out the values."""

from __future__ import annotations

from jit_context import system
from jit_context.hints import Callable
from jit_context.model import limits
from jit_context.shell.listing import listed_by
from jit_context.shell.run import Run
from jit_context.shell.syntax import Command, Part, PastLimit, Word

_WORK_PER_WORD = 50
_LISTERS = ("find", "fd", "ls", "git", "grep", "rg")
_KNOWN_FOLDERS = {
    "~": "~",
    "$HOME": "~",
    "$USERPROFILE": "~",
    "$APPDATA": "~/AppData/Roaming",
    "$LOCALAPPDATA": "~/AppData/Local",
    "$XDG_CACHE_HOME": "~/.cache",
    "$XDG_CONFIG_HOME": "~/.config",
    "$XDG_DATA_HOME": "~/.local/share",
    "$PWD": ".",
    "$(pwd)": ".",
    "$TMPDIR": "/tmp",
}


class Flow:
    """Text on its way: its value, if the line spells it out, and the commands whose mentions may be in it."""

    def __init__(self, text: str | None = None, sources: list[Run] | None = None) -> None:
        self.text = text
        self.sources = sources or []


class Scope:
    """A shell's folder and variables. A variable has every value that it might have."""

    def __init__(
        self, cwd: str, substitute: Callable[[list[Command], Scope], Flow], spend: Callable[[int], None]
    ) -> None:
        self.cwd = cwd
        self.is_cwd_guessed = False  # after a `cd` to a folder that the line does not spell out
        self.earlier: list[str] = []  # folders, for `cd -` and `popd`
        self.substitute = substitute
        self.spend = spend
        self.variables: dict[str, list[Flow]] = {}
        self.chosen: dict[str, Flow] = {}  # of several values, the one being tried
        self.mounts: list[str] = []  # of the container that it is in
        self.is_elsewhere = False  # on another machine, or in a container
        self.options: frozenset[str] = frozenset()  # those that `set` has turned on
        self.depth = 0

    def nested(self, shared: bool = False) -> Scope:
        if self.depth >= limits.COMMAND_DEPTH.most:
            raise PastLimit(limits.COMMAND_DEPTH)
        self.spend(len(self.variables))
        inner = Scope(self.cwd, self.substitute, self.spend)
        inner.variables = self.variables if shared else dict(self.variables)
        inner.chosen = self.chosen
        inner.depth = self.depth + 1
        inner.mounts = self.mounts
        inner.is_cwd_guessed = self.is_cwd_guessed
        inner.is_elsewhere = self.is_elsewhere
        inner.options = self.options
        return inner

    def with_arguments(self, arguments: list[str]) -> Scope:
        """Make the scope of a function or a script. The first argument is `$0`."""
        inner = self.nested()
        inner.variables |= {str(number): [Flow(word)] for number, word in enumerate(arguments)}
        inner.variables["@"] = inner.variables["*"] = [Flow(" ".join(arguments[1:]))]
        return inner

    def expand(self, word: Word, split: bool = True) -> tuple[list[str], Flow]:
        """Return the word's fields, and what flows in through its substitutions."""
        parts = word.parts
        if len(parts) == 1 and parts[0].kind == "text":
            text = parts[0].text
            return self._braces(text) if split and "{" in text and not parts[0].quoted else [text], Flow()
        fields: list[list[str]] = [[]]
        carried = Flow()
        for part in parts:
            flow = self._value(part)
            carried.sources += flow.sources
            if part.kind == "process":  # the word names a file, which holds the text
                carried.text, flow = flow.text, Flow(None, flow.sources)
            text = _stand_in(part, flow) if flow.text is None else flow.text
            self.spend(len(text) + len(flow.sources))
            spreads = not part.quoted or part.name == "@" or part.text.endswith("[@]}")
            pieces = [text]
            if split and spreads and part.kind in ("variable", "command") and flow.text is not None:
                pieces = text.replace("\t", " ").replace("\n", " ").split(" ")
            elif split and spreads and part.kind == "command":
                pieces = listed_paths(flow) or pieces
            fields[-1].append(pieces[0])
            fields += [[piece] for piece in pieces[1:]]
        whole = [text for field in fields if (text := "".join(field))]
        if split and any(part.kind == "text" and "{" in part.text and not part.quoted for part in parts):
            whole = [text for field in whole for text in self._braces(field)]  # `"$dir"/{a,b}`
        if not whole and (not split or any(part.quoted for part in parts)):
            whole = [""]
        return whole, carried

    def _braces(self, text: str) -> list[str]:
        """`{a,b}c` is `ac` and `bc`. Innermost pairs go first, which gives the same words as the shell."""
        done: list[str] = []
        waiting = [text]
        while waiting:
            word = waiting.pop()
            self.spend(_WORK_PER_WORD + len(word))
            start, end = _first_braces(word)
            if start < 0:
                done.append(word)
            else:
                items = word[start + 1 : end].split(",")
                self.spend(len(items) * len(word))
                waiting += [word[:start] + item + word[end + 1 :] for item in reversed(items)]
        return done

    def _value(self, part: Part) -> Flow:
        if part.kind == "text":
            return Flow(part.text)
        if part.kind in ("command", "process"):
            output = self.substitute(part.commands, self.nested())
            return Flow(output.text.rstrip("\n"), output.sources) if output.text else output
        expanded = [self.expand(word, split=False) for word in part.words]
        if values := self.variables.get(part.name):
            return self.chosen.get(part.name, values[-1])
        is_literal = part.kind == "array" or (part.name and expanded)  # or a default
        text = " ".join(fields[0] for fields, _ in expanded) if is_literal else None
        return Flow(text, [run for _, flow in expanded for run in flow.sources])


def _stand_in(part: Part, flow: Flow) -> str:
    """Spell a value that is not known. A substitution's mentions stay hidden."""
    if part.kind == "variable":
        return part.text
    opener = "$(" if part.kind == "command" else part.text[:2]
    return opener + " | ".join(" ".join(run.masked()) for run in flow.sources if run.words) + ")"


def _first_braces(word: str) -> tuple[int, int]:
    """Return where the first pair that holds a comma and no other pair is, or -1."""
    start = -1
    for at, char in enumerate(word):
        if char == "{":
            start = -1 if word[at - 1 : at] == "$" else at
        elif char == "}" and start >= 0:
            if "," in word[start:at]:
                return start, at
            start = -1
    return -1, -1


def listed_paths(flow: Flow) -> list[str]:
    """If the text is the output of `find` or the like, return the paths and patterns that stand for it."""
    if not any(run.tool in _LISTERS for run in flow.sources):
        return []
    listing = listed_by(flow.sources)
    return listing.paths if listing else []


def resolve(path: str, cwd: str) -> str:
    """Make a path absolute. A variable that names a well-known folder is taken to have its usual value."""
    if path[:1] in ("~", "$"):
        first, slash, rest = path.partition("/")
        folder = _KNOWN_FOLDERS.get(first.replace("{", "").replace("}", ""))
        if folder:
            return system.absolute(folder.replace("~", system.home()) + slash + rest, cwd)
    return system.absolute(path or ".", cwd)
