"""Which commands' output comes out of the line, and which of the environment's variables that shows."""

from jit_context.shell.invocation import is_assignment
from jit_context.shell.run import INPUT, Run
from jit_context.shell.syntax import Word

_KEEP_THEIR_WORDS = ("export", "declare", "local", "readonly", "env", "eval", "test", "[", "[[")
_LIST_VARIABLES = ("env", "printenv", "set", "export", "declare", "typeset")
_TO_FILE = (">", ">>", ">|", "1>", "&>", "&>>")
_WHOLE_VALUE = ("=.*", "=.+", "=.\\+", "=..*", "=).*", "=).+", "=\\).*")  # how a regex for `sed` takes in a value
_ANY_NAME = ("", "[^=]*", "[^=]+", "[A-Z_]*", "[A-Z_]+", "[A-Z0-9_]*", "[A-Z0-9_]+", "[A-Za-z0-9_]*", "[A-Za-z0-9_]+")


class ShownVariables(Run):
    """A command that shows variables, respelt as `printenv NAME` so that one pattern covers every way to do that."""

    def __init__(self, name: str, origin: Run) -> None:
        super().__init__(["printenv", name] if name else ["printenv"], origin.cwd)
        self.origin = origin


class Outputs:
    """Where the output of each command of a line goes."""

    def __init__(self, runs: list[Run]) -> None:
        self._runs = runs
        self._assigned: set[str] | None = None  # the variables that the line sets, once that is needed
        self._takers: dict[Run, list[tuple[Run, int]]] = {}
        for run in runs:
            for place, sources in run.fed_by.items():
                for source in sources:
                    self._takers.setdefault(source, []).append((run, place))

    def lets_out(self, run: Run, path: str) -> bool:
        """The text of a file that it reads is shown, copied or sent, and not merely counted or loaded."""
        pipeline = [one for one in self.pipeline(run) if run.is_elsewhere or not one.is_elsewhere]  # or it is sent
        holds_settings = any(sign in path.rpartition("/")[2] for sign in (".env", ".vars"))
        if any(_is_mute(one) or (holds_settings and _prints_names_alone(one)) for one in pipeline):
            return False
        places = [(taker, at) for taker, at in self._takers.get(run, ()) if at != INPUT]
        return not places or not all(_keeps(taker, at) for taker, at in places)

    def printed(self) -> list[Run]:
        """Give the commands whose output reaches the agent."""
        runs = []
        for run in self._runs:
            if run.inside or not self._reaches_agent(run):
                continue
            variables = self.variables_shown(run)
            if variables is None:
                runs.append(run)
            runs += [ShownVariables(name, run) for name in variables or ()]
        return runs

    def pipeline(self, run: Run) -> list[Run]:
        """Give the command, and those that its output is piped through."""
        return [run, *(taker for taker, at in self._takers.get(run, ()) if at == INPUT)]

    def _reaches_agent(self, run: Run) -> bool:
        for one in self.pipeline(run):
            is_saved = any(sign in _TO_FILE and not target.startswith("/dev/std") for sign, target in one.redirects)
            is_filter = one is run or (one.roles.is_checker and one.roles.known)
            if is_saved or not is_filter or _is_mute(one) or _prints_names_alone(one):
                return False
        takers = [taker for taker, at in self._takers.get(run, ()) if at != INPUT]
        return not takers or any(taker.tool in ("echo", "printf") and self._reaches_agent(taker) for taker in takers)

    def variables_shown(self, run: Run) -> list[str] | None:
        """Give their names, with `*TEXT*` for those that a search picks and "" for all. None if it shows none."""
        operands = [run.words[at] for at in run.roles.operands]
        if run.tool in ("echo", "printf"):
            return self._from_environment(run.typed, " ".join(operands)) or None
        if run.tool == "cat" and not operands:
            return self._from_environment(run.heredocs, run.stdin or "") or None
        if run.tool not in _LIST_VARIABLES:
            return None
        if operands:
            return operands if run.tool == "printenv" or "-p" in run.roles.flags else None
        if not run.roles.flags <= {"-p", "-x", "-0"} or (run.tool == "set" and run.roles.flags):
            return None
        for later in self.pipeline(run):
            if later.roles.last.has("searches") and "--invert-match" not in later.roles.flags:
                texts = [later.roles.value(at).upper().replace("\\", "") for at in later.roles.having("text")]
                return [_searched_for(choice) for text in texts for choice in text.split("|")]
        return [""]

    def _from_environment(self, words: list[Word], expanded: str) -> list[str]:
        """Give the variables in these words that the line gives no value, or only a default."""
        variables = [part for word in words for part in word.parts if part.kind == "variable"]
        with_default = {part.name for part in variables if part.words}
        if with_default and self._assigned is None:
            self._assigned = {word.partition("=")[0] for run in self._runs for word in run.assignments()}
        unset = set(_variables_in(expanded)) | (with_default - (self._assigned or set()))
        return [name for part in variables for name in _variables_in(part.text) if name in unset]


def _searched_for(choice: str) -> str:
    name = choice.strip("^()$=.*")
    if not name:
        return ""
    return name if choice.rstrip(")").endswith("=") else f"*{name}*"


def _variables_in(word: str) -> list[str]:
    """Give those whose value the word shows. `${#A}`, `${A:+set}` and `${A:0:4}` show none."""
    names = []
    for rest in word.split("$")[1:]:
        is_braced = rest.startswith("{")
        rest = rest.removeprefix("{")
        end = 0
        while end < len(rest) and (rest[end].isalnum() or rest[end] == "_"):
            end += 1
        if rest[:end].isupper() and (not is_braced or rest.startswith(("}", ":-", "-", ":?", "?", ":=", "="), end)):
            names.append(rest[:end])
    return names


def _is_mute(run: Run) -> bool:
    is_thrown_away = any(sign in _TO_FILE and target == "/dev/null" for sign, target in run.redirects)
    return run.roles.last.has("mute") or (is_thrown_away and run.roles.is_checker and run.tool not in ("tee", "cp"))


def _prints_names_alone(run: Run) -> bool:
    """It prints the names from lines such as `NAME=value`, and not the values."""
    values = run.roles.last.values
    texts = [run.roles.value(at).replace(" ", "") for at in run.roles.having("text")]
    if run.tool == "cut":
        return values.get("--delimiter") == ["="] and values.get("--fields") == ["1"]
    if run.tool == "awk":
        script = texts[-1] if texts else ""
        return values.get("-F") == ["="] and "$1" in script and not any(one in script for one in ("$0", "$2", "$NF"))
    if run.tool == "sed":
        return any(_replaces_every_value(command) for text in texts for command in text.split(";"))
    if "--only-matching" in run.roles.flags:
        return all(
            text.startswith("^") and "." not in text and "=" not in text.replace("[^=", "")[:-1] for text in texts
        )
    return False


def _replaces_every_value(command: str) -> bool:
    """It is a command for `sed` such as `s/=.*/=***/`, or `s/^([^=]+)=.*/\\1/`."""
    if len(command) < 2 or command[0] != "s" or "&" in command:
        return False
    regex = command[2:].partition(command[1])[0].removesuffix("$")
    names = [regex.removesuffix(ending) for ending in _WHOLE_VALUE if regex.endswith(ending)]
    return any(name.strip("^\\()") in _ANY_NAME for name in names)


def _keeps(run: Run, at: int) -> bool:
    """This word's text goes into variables, as in `export $(cat .env)`."""
    if at >= len(run.words):
        return False  # the paths that `find -exec` hands over stand after the last word
    is_setting = run.roles.of[at] in ("assignment", "program", "shell") or is_assignment(run.words[at])
    return run.tool in _KEEP_THEIR_WORDS or (is_setting and run.tool not in ("echo", "printf", "curl"))
