"""Write down what each call does, as a POSIX command."""

from jit_context.hints import Callable
from jit_context.shell.scripts import library
from jit_context.shell.scripts.values import (
    EVERY_VARIABLE,
    UNKNOWN,
    Value,
    combinations,
    concatenated,
    formatted,
    joined_path,
    listed,
    named,
    path_object,
)
from jit_context.shell.translation import as_path, command, quote

_PATH_KEYWORDS = ("file", "path", "args", "cmd", "command", "src", "dst")
_MODULE_ALIASES = {"fs/promises": "fs", "fs-extra": "fs", "graceful-fs": "fs", "builtins": ""}


class Acts:
    def __init__(self, language: str, spend: Callable[[int], None]) -> None:
        self.language = language
        self.spend = spend
        self.commands: list[str] = []
        self.queries: list[str] = []
        self.may_start_more = False  # than `commands` shows, so that its strings are not mere mentions
        self.shown: set[str] = set()  # strings that are printed or written
        self.handed_over: set[str] = set()  # strings that are given to something that might run them

    def do(self, act: str, function: str, given: list[Value], options: dict[str, Value]) -> Value:
        """Returns the call's result."""
        given = given + [options[keyword] for keyword in _PATH_KEYWORDS if keyword in options]
        options = options | {key: option for value in given for key, option in value.options.items()}
        self.spend(len(given) + len(options))
        first, second, *_ = [*given, Value(), Value()]
        if act == library.OPEN:
            return self._open(first, options.get("mode", second))
        if act == library.READ:
            for path in first.spread():
                self._redirect(":", ">" if _is_set("inplace", options) else "<", path)
        elif act == library.WRITE:
            self.write(first, second)
        elif act in (library.REMOVE, library.REMOVE_TREE):
            self._remove(given, act == library.REMOVE_TREE or _is_set("recursive", options))
        elif act in (library.COPY, library.MOVE):
            for source in first.spread():
                self._on_paths(["cp" if act == library.COPY else "mv"], [source, second])
        elif act == library.CHANGE_FOLDER:
            self._on_paths(["cd"], [first])
        elif act == library.START:
            self.start(_without_own_name(function, given), options.get("cwd") or options.get("chdir"))
            if "input" in options:
                self.hand_over([options["input"]])
        elif act == library.EVALUATE:
            self.hand_over(given)
        elif act == library.PRINT:
            self.print(given)
        else:
            return self._result(act, given, first)
        return Value()

    def _result(self, act: str, given: list[Value], first: Value) -> Value:
        """Return the result of a function that only works out a value."""
        if act == library.PATH:
            return path_object(joined_path(given or [Value(".")], self.spend))
        if act == library.JOIN:
            return joined_path(given, self.spend)
        if act == library.PARENT:
            return Value(*(f"{text}/.." for text in first.texts))
        if act == library.VARIABLE:
            return environment_variable(first.text)
        if act == library.ENVIRONMENT:
            return environment_variable(EVERY_VARIABLE)
        if act == library.PAIRS:
            return first.pairs()
        if act == library.KEYS:
            self.spend(len(first.looped_over()))
            return listed(first.looped_over())
        if act == library.IMPORT:
            return self.imported(first)
        folder = {library.HOME: "$HOME", library.CURRENT_FOLDER: ".", library.TEMPORARY: "/tmp/scratch"}.get(act)
        if folder is None:
            return first
        return path_object(Value(folder)) if self.language == "python" else Value(folder)

    def imported(self, module: Value) -> Value:
        name = module.text.removeprefix("node:")
        if name.endswith(".json"):
            self._redirect(":", "<", module)
            return Value()
        if self.language in ("perl", "ruby") and not self.is_inert(name):
            self.may_start_more = True  # its functions cannot be told from the language's own
        return named(_MODULE_ALIASES.get(name, name), is_imported=True)

    def is_inert(self, name: str) -> bool:
        return name.partition(".")[0] in library.INERT_MODULES[self.language].split()

    def hand_over(self, given: list[Value]) -> None:
        self.may_start_more = True
        for value in given:
            self.spend(len(value.texts))
            self.handed_over.update(value.texts)

    def print(self, given: list[Value]) -> None:
        for value in given:
            self._show(value)
            if value.secret is not None:
                self._add(command("printenv", value.secret) if value.secret else "printenv")

    def write(self, path: Value, content: Value) -> None:
        self._show(content)
        self._redirect(command("printf", "%s", content.text) if content.is_literal else ":", ">", path)

    def start(self, given: list[Value], folder: Value | None = None) -> None:
        given = [value for value in given if not value.options]
        if given and given[0].is_choice:
            for choice in given[0].spread():
                self.start([choice], folder)
            return
        if self.language == "python" and given and given[0].items is not None:
            given = given[:1]
        words = [word for value in given for word in value.spread()]
        takes_one_line = self.language in ("python", "node") and bool(given) and " " in given[0].text
        is_line = len(words) == 1 or (takes_one_line and not any(word.texts for word in words[1:]))
        for row in combinations(words[:1] if is_line else words, self.spend):
            if not row or row[0].startswith(UNKNOWN) or (UNKNOWN in row and not is_line and "-c" in row):
                self.may_start_more = True
                continue
            # Through `sh -c`, so that a `cd` in it ends with it, and its quotes cannot reach the commands after it.
            line = command("sh", "-c", row[0]) if is_line else command(*row)
            self._add(f"({command('cd', folder.text)}; {line})" if folder and folder.texts else line)

    def perl_open(self, given: list[Value]) -> Value:
        """The mode comes before the path, in an argument of its own or in the same one."""
        if len(given) > 2 and "|" in given[1].text:
            self.start(given[2:])
        elif len(given) > 2:
            return self._open(given[2], given[1])
        elif len(given) == 2:
            text = given[1].text.strip()
            if not (text.startswith("|") or text.endswith("|")):
                return self._open(Value(text.lstrip("+<> ")), Value(">" if text.startswith((">", "+")) else "<"))
            self.start([Value(text.strip("|"))])
        return Value()

    def _open(self, path: Value, mode: Value) -> Value:
        letters = mode.text.partition(":")[0] if mode.texts else ""
        writes = "O_" in mode.name and not mode.name.endswith("O_RDONLY")
        writes = writes or (UNKNOWN not in letters and not set(letters).isdisjoint("wax+>"))
        if not writes or "+" in letters:
            self._redirect(":", "<", path)
        if not writes:
            return Value()
        self._redirect(":", ">", path)
        handle = Value(*path.texts)
        handle.is_open_for_writing = True
        return handle

    def _remove(self, given: list[Value], recursive: bool) -> None:
        takes_many = self.language in ("perl", "ruby")
        for value in given if takes_many else given[:1]:
            for path in value.spread():
                if recursive and not value.options and not path.name.isdigit():
                    self._on_paths(["rm", "-r", "-f"], [path if path.texts else Value(UNKNOWN)])
                else:
                    self._on_paths(["rm"], [path])

    def _on_paths(self, words: list[str], paths: list[Value]) -> None:
        if any(path.texts for path in paths):
            for row in combinations(paths, self.spend):
                self._add(command(*words, *map(as_path, row)))

    def _redirect(self, program: str, sign: str, path: Value) -> None:
        for text in path.texts:
            if text:
                self._add(f"{program} {sign} {quote(text)}")

    def _show(self, value: Value) -> None:
        self.spend(len(value.texts))
        self.shown.update(value.texts)

    def _add(self, line: str) -> None:
        self.spend(len(line))
        self.commands.append(line)

    def concatenate(self, values: list[Value], separator: str = "") -> Value:
        return concatenated(values, self.spend, separator)


def environment_variable(name: str) -> Value:
    known = {"HOME": "$HOME", "USERPROFILE": "$HOME", "PWD": ".", "TMPDIR": "/tmp"}
    value = Value(known[name]) if name in known else Value()
    if name == EVERY_VARIABLE:
        value.secret = ""
    elif name.isidentifier():
        value.secret = name
    return value


def _is_set(option: str, options: dict[str, Value]) -> bool:
    return option in options and options[option].name not in ("false", "False", "0")


def _without_own_name(function: str, given: list[Value]) -> list[Value]:
    """`os.execvp("git", ["git", "push"])` names the program twice."""
    return given[1:] if function.startswith("os.exec") else given


_SQL_VERBS = ("select", "insert", "update", "delete", "drop", "truncate", "alter", "create", "begin", "with", "pragma")


def call_method(acts: Acts, owner: Value, method: str, given: list[Value], options: dict[str, Value]) -> Value:
    """Note what the call does, and return its result."""
    first = given[0] if given else Value()
    if method == "items" and (owner.options or owner.secret == ""):
        acts.spend(len(owner.options))
        return owner.pairs()
    if method in library.SAME_METHODS.split():
        return owner
    if owner.is_path:
        return _on_path(acts, owner, method, given, options)
    if method in ("write", "puts", "print") and owner.is_open_for_writing:
        acts.write(owner, first)
    elif method in library.SAVING_METHODS:
        acts.write(first, Value())
    elif method in library.SQL_METHODS and is_sql(first.text):
        acts.spend(sum(map(len, first.texts)))
        acts.queries += first.texts
    elif method == "format" and owner.texts:
        return formatted(owner, given, "{}", acts.spend)
    elif method == "split" and owner.texts and first.text in (" ", UNKNOWN):
        acts.spend(len(owner.text))
        return listed([Value(word) for word in owner.text.split()])
    elif method == "join" and (owner.items or first.items):
        words, separator = (owner, first) if owner.items else (first, owner)
        acts.spend(len(separator.text) * len(words.spread()))
        return acts.concatenate(words.spread(), separator.text)
    return Value()


def _on_path(acts: Acts, path: Value, method: str, given: list[Value], options: dict[str, Value]) -> Value:
    if method in ("rglob", "iterdir"):
        below = [Value("**"), *given] if given else [Value("*")]
        return path_object(joined_path([path, *below], acts.spend))
    if method in library.PATH_METHODS:
        return acts.do(library.PATH_METHODS[method], method, [path, *given], options)
    return Value()


def is_sql(text: str) -> bool:
    words = text.lstrip()[:20].lower().replace(";", " ").split()
    return len(words) > 1 and words[0] in _SQL_VERBS
