"""What the readers of other languages produce: POSIX shell text that does the same acts."""

_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@+")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "for", "select", "do", "done", "case", "esac")


class Translation:
    """The code that a command was given, in another language than the shell's."""

    is_shell = False  # PowerShell or cmd: the script's output and success are the command's own
    reads_stdin = False  # the code is the command's input

    def __init__(self, script: str) -> None:
        self.script = script
        self.roles: dict[int, str] = {}  # for the command's words, in place of those from the program table
        self.exposed: list[str] = []  # strings that reach something that might run them
        self.queries: list[str] = []  # SQL that it gives to a database driver
        self.calls: list[str] = []  # the library functions that it calls, for rules that name one


def quote(text: str) -> str:
    if text and _PLAIN.issuperset(text) and text not in _KEYWORDS and text != "function":
        return text
    return "'" + text.replace("'", "'\\''") + "'"


def command(*words: str) -> str:
    return " ".join(map(quote, words))


def as_path(text: str) -> str:
    """Spell a path so that no program takes it for an option."""
    return f"./{text}" if text.startswith("-") else text


def program_name(path: str) -> str:
    """Windows finds `git` for `Git.EXE`, and `npm.cmd` for `npm`."""
    folder, slash, name = path.replace("\\", "/").rpartition("/")
    stem, _, extension = name.lower().rpartition(".")
    if stem and extension in ("exe", "cmd", "bat", "com"):
        name = stem
    elif not slash and "-" not in name:
        name = name.lower()
    return folder + slash + name


def windows_variable(name: str) -> str | None:
    """Return the POSIX spelling of an environment variable that names a well-known folder."""
    return {
        "userprofile": "$HOME",
        "homepath": "$HOME",
        "home": "$HOME",
        "appdata": "$HOME/AppData/Roaming",
        "localappdata": "$HOME/AppData/Local",
        "cd": "$PWD",
        "temp": "/tmp",
        "tmp": "/tmp",
        "systemdrive": "C:",
        "homedrive": "C:",
        "systemroot": "C:/Windows",
        "windir": "C:/Windows",
        "programfiles": "C:/Program Files",
        "programdata": "C:/ProgramData",
    }.get(name.lower())
