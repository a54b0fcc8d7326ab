"""A tool call, taken apart only as far as some entry needs."""

from jit_context.match.names import names_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.tree import Tree
    from jit_context.match.paths import Touch
    from jit_context.match.subjects import Subject
    from jit_context.model.event import Event
    from jit_context.shell.line import Line

_SUBJECT_KEYS = {
    "webfetch": ("url",),
    "skill": ("skill",),
    "agent": ("subagent_type", "agent_type", "prompt", "message"),
}
_PATH_SIGNS = frozenset("/.$<>~*`\\'\"{")
_AS_WORDS = str.maketrans(";&|()=:@,", " " * 9)
_MAKE_FILES = ("cp", "mv", "rm", "tee", "touch", "mkdir")  # whose operands need not be there yet


def labelled(value: object) -> list[tuple[str, object]]:
    """Each plain value in a JSON value, with the key that it is under."""
    found, waiting = [], [("", value)]
    while waiting:
        key, item = waiting.pop()
        if isinstance(item, dict):
            waiting += reversed(item.items())
        elif isinstance(item, list):
            waiting += [(key, part) for part in reversed(item)]
        else:
            found.append((key, item))
    return found


def strings(value: object, keys: tuple[str, ...] | None = None) -> list[str]:
    return [item for key, item in labelled(value) if isinstance(item, str) and (keys is None or key in keys)]


class Call:
    def __init__(self, tree: "Tree", event: "Event") -> None:
        self.tree = tree
        self.event = event
        self.names = names_of(event.tool)
        self.is_shell = "bash" in self.names
        self.command = " ".join(strings(event.input.get("command")))
        self.scanned: Line | None = None
        self.touched: list[Touch] | None = None
        self.fields: dict[str, list[Subject]] = {}
        self.routine: bool | None = None

    @property
    def line(self) -> "Line":
        if self.scanned is None:
            from jit_context.shell.line import Line

            self.scanned = Line(self.command, self.event.cwd)
        return self.scanned

    def bare_command(self) -> str:
        """Every word that the scanner could find in the line is in this, less its quotes and backslashes."""
        text = self.command
        if "`" in text or "$" in text or ("{" in text and "," in text) or "printf" in text:
            text = " ".join([text, *(str(run) for run in self.line.runs)])
        joined = text.replace("\\\r\n", "").replace("\\\n", "")
        return (joined if joined == text else f"{text} {joined}").replace("\\", "").replace('"', "").replace("'", "")

    def texts(self) -> list[str]:
        """The subject of a call that is neither a command nor about a file."""
        given = self.event.input
        for name, keys in _SUBJECT_KEYS.items():
            if name in self.names and (found := [text for key in keys for text in strings(given.get(key))]):
                return found
        return strings(given) or [""]

    @property
    def is_about_files(self) -> bool:
        return not self.names.isdisjoint(("read", "edit", "write", "notebookedit", "glob", "grep"))

    @property
    def touches(self) -> "list[Touch]":
        if self.touched is None:
            self.touched = []
            if not self.is_shell or self._could_hold_path():
                from jit_context.match.touches import touched_by

                self.touched = touched_by(self)
        return self.touched

    def _could_hold_path(self) -> bool:
        """So that a line with no path in it need not be scanned."""
        text = self.command.replace("2>&1", " ").replace(">/dev/null", " ").replace("> /dev/null", " ")
        if not _PATH_SIGNS.isdisjoint(text):
            return True
        words = set(text.translate(_AS_WORDS).split())
        return not words.isdisjoint(_MAKE_FILES) or any(self.tree.exists(f"{self.event.cwd}/{word}") for word in words)

    def programs(self) -> list[str]:
        """For the log, which holds no other word of a command."""
        if self.scanned:
            names = [run.name for run in self.scanned.runs if not run.inside]
        else:
            names = [word.rpartition("/")[2] for word in self.command[:200].split()[:1] if "=" not in word]
        return [name for name in dict.fromkeys(names) if 0 < len(name) < 40 and name.split() == [name]][:8]
