"""Give each word of a command its role, from the table in `programs.txt`, which explains the roles."""

with open(__file__.removesuffix(".py") + ".txt", "rb") as _file:
    _TABLE = _file.read().decode().replace("\n", "\n ")
_programs: "dict[str, Program | None]" = {}


class Program:
    def __init__(self, name: str, row: str, parent: "Program | None") -> None:
        operands, _, rest = row.partition("|")
        self.name = name
        self.operands = operands.split()
        self.options: dict[str, str] = dict(parent.options) if parent and parent.name != "git" else {}
        self.traits: dict[str, list[str]] = {"long": []} if parent and "long" in parent.traits else {}
        for item in rest.split():
            label, _, listed = item.partition(":")
            if listed and label not in ("first", "inplace", "inert", "mute", "skip", "runs", "unless"):
                self.options.update(dict.fromkeys(listed.split(","), label))
            else:
                self.traits[label] = listed.split(",")

    def has(self, trait: str, flags: set[str]) -> bool:
        return not flags.isdisjoint(self.traits.get(trait, ()))


def look_up(name: str, parent: Program | None = None) -> Program | None:
    if parent:
        return _find(f"{parent.name}:{name}", parent) or _find(f"{parent.name}:*", parent)
    return None if ":" in name[1:] else _find(name, None)


def _find(name: str, parent: Program | None) -> Program | None:
    """A line names few programs, so the table is searched and not parsed."""
    if len(_programs) > 10_000:  # only in a long replay
        _programs.clear()
    if name not in _programs:
        _programs[name], at = None, -1
        while len(name.split()) == 1 and (at := _TABLE.find(f" {name} ", at + 1)) >= 0:
            names, _, row = _TABLE[_TABLE.rfind("\n", 0, at) : _TABLE.find("\n", at)].partition("|")
            if name in names.split() and "#" not in names:
                _programs[name] = Program(name, row, parent)
                break
    return _programs[name]


def base_name(word: str) -> str:
    name = word.rpartition("/")[2].removesuffix(".exe")
    return "python3" if name.startswith("python3.") else name


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").partition("[")[0].isidentifier()


def is_flag(word: str) -> bool:
    return word[:1] == "-" and len(word) > 1 and " " not in word.partition("=")[0][:3]


class Roles:
    """A command's words, explained. Beside the table's roles there are `assignment`, `program` and `flag`."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.of = ["any"] * len(words)
        self.offsets: dict[int, int] = {}  # where the value starts in `--body=text` or `-mtext`
        self.starts: list[int] = []  # each wrapper, and then the program
        self.chain: list[tuple[Program | None, set[str]]] = []  # what each of those is, and its flags
        self.program: Program | None = None
        self.flags: set[str] = set()
        self.operands: list[int] = []
        self.inner: list[tuple[int, int]] = []  # the spans of `find -exec`
        at: int | None = 0
        while at is not None:
            while at < len(words) and is_assignment(words[at]):
                self.of[at], self.offsets[at] = "assignment", words[at].index("=") + 1
                at += 1
            if at >= len(words):
                break
            self.starts.append(at)
            self.of[at] = "program"
            self.program, self.flags, self.operands = look_up(base_name(words[at])), set(), []
            at = self._arguments(at + 1)
            self.chain.append((self.program, self.flags))
        self._settle()

    def value(self, at: int) -> str:
        return self.words[at][self.offsets.get(at, 0) :]

    def having(self, *roles: str) -> list[int]:
        if len(roles) == 1 and roles[0] not in self.of:
            return []
        return [at for at, role in enumerate(self.of) if role in roles]

    @property
    def known(self) -> bool:
        """It runs nothing that it is given, but for what is marked as a script."""
        return self.program is not None and not {"any", "sub", "run"}.intersection(self.program.operands[:1])

    @property
    def is_checker(self) -> bool:
        """A test runner, linter or formatter."""
        return self.program is not None and "routine" in self.program.traits

    @property
    def reads_script_from_stdin(self) -> bool:
        is_shell = self.program is not None and self.program.operands[0] == "shell"
        return is_shell and ("-s" in self.flags or all(self.words[at] in ("-", "/dev/stdin") for at in self.operands))

    def _arguments(self, at: int) -> int | None:
        """Returns where a wrapped command starts."""
        words, options_ended = self.words, False
        while at < len(words):
            program, word = self.program, words[at]
            takes_options = not options_ended and not (program and "bare" in program.traits)
            if takes_options and word == "--":
                self.of[at], options_ended = "flag", program is not None and program.operands != ["any"]
            elif takes_options and (is_flag(word) or (word[:1] == "+" and program and program.operands == ["sub"])):
                role = self._option(at)
                if role == "run" and program and program.operands == ["any"]:
                    return at + 1
                at = self._option_value(at, role)
            elif program:
                role = program.operands[min(len(self.operands), len(program.operands) - 1)]
                if role == "run" and not program.has("inert", self.flags):
                    return at
                self._operand(at, program, role)
                options_ended |= role in ("shell", "script") or (role == "any" and "run" in program.options.values())
            at += 1
        return None

    def _operand(self, at: int, program: Program, role: str) -> None:
        if role == "sub":
            self.program = look_up(self.words[at], program)
            after_unknown_option = self.of[at - 1] == "flag" and "=" not in self.words[at - 1]
            if self.program is None and after_unknown_option and program.name != "git":
                role = "any"  # `npm --loglevel warn install`: it may be that option's value
            self.of[at] = role
        elif not self.operands and self.words[at] in program.traits.get("skip", ()):
            self.of[at] = "sub"
        else:
            self.of[at] = "text" if role == "run" else role
            self.operands.append(at)

    def _option(self, at: int) -> str:
        """Note the flags in this word. Returns the role of a value that is still to come."""
        word, program = self.words[at], self.program
        options = program.options if program else {}
        self.of[at] = "flag"
        name, equals, _ = word.partition("=")
        if word[1:2] == "-" or name in options or (program and "long" in program.traits):
            self.flags.add(name)
            if equals and name in options:
                self.of[at], self.offsets[at] = options[name], len(name) + 1
            return "" if equals else options.get(name, "")
        for place, letter in enumerate(word[1:], 2):
            if not letter.isalpha():
                break
            self.flags.add("-" + letter)
            role = options.get("-" + letter, "")
            if role and (place == len(word) or role == "script"):
                return role
            if role:
                self.of[at], self.offsets[at] = role, place
                break
        return ""

    def _option_value(self, at: int, role: str) -> int:
        """Returns the last word that belongs to the option."""
        words = self.words
        end = at + 1
        if role == "run":
            while end < len(words) and words[end] not in (";", "+"):
                end += 1
            self.inner.append((at + 1, end))
            self.of[at + 1 : end + 1] = ["inner"] * len(words[at + 1 : end + 1])
            return end
        if role == "script":
            while end < len(words) and is_flag(words[end]):  # `bash -c -e CODE`
                end += 1
        if not role or end >= len(words):
            return at
        last = min(end + (words[at] in ("--arg", "--argjson")), len(words) - 1)  # jq's two-word options
        self.of[end : last + 1] = [role] * (last + 1 - end)
        return last

    def _settle(self) -> None:
        """Roles that depend on the whole command."""
        program, words, roles = self.program, self.words, self.of
        if not program:
            return
        operands = self.operands
        if operands and program.has("first", self.flags):
            roles[operands[0]] = program.operands[-1]
        elif program.has("inplace", self.flags) and len(operands) > 2 and not words[operands[0]]:
            roles[operands[1]] = "text"  # `sed -i '' SCRIPT`
        for at in operands:
            role = roles[at]
            if role == "copy":
                roles[at] = "write" if at == operands[-1] else "read"
            elif role == "test":
                roles[at] = "file" if words[at - 1] in ("-e", "-f", "-d", "-r", "-w", "-x", "-s", "-L") else "text"
            elif role in ("shell", "write") and program.has("inert", self.flags):
                roles[at] = "file"
            elif role == "shell" and "script" in roles:
                roles[at] = "any"
            elif program.has("inplace", self.flags) and (role == "read" or (role == "any" and at != operands[0])):
                roles[at] = "write"
        for at in self.having("text") if "runs" in program.traits else ():
            signs = [sign.replace("_", " ") for sign in program.traits["runs"]]
            if any(sign in words[at] + "$" for sign in signs):
                roles[at] = "any"
