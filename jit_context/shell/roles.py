"""Give each word of a command its role. PROGRAMS.md lists the roles."""

from jit_context.shell.invocation import Invocation, Term, is_assignment, is_flag, read_flags, terms_of
from jit_context.shell.programs import Program, any_program, look_up

_FILE_TESTS = ("-e", "-f", "-d", "-r", "-w", "-x", "-s", "-L")
STDIN = ("-", "/dev/stdin")
_MAY_RUN_ANYTHING = ("any", "sub", "run", "source")
_ENDS_OPTIONS = ("shell", "source", "script", "image")
_IN_ANY_ORDER = ("task", "package", "read", "write", "file", "copy", "move", "checkout", "revision")
_SETTLED_LATE = frozenset(["first", "inert", "inplace", "rewrites", "runs", "as-flag", "test"])  # traits, and a role


class Roles:
    """A command's words, explained. Beside the table's roles there are `assignment`, `program`, `flag` and `inner`."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.of = ["any"] * len(words)
        self.offsets: dict[int, int] = {}  # where the value starts in `--body=text` or `-mtext`
        self.chain: list[Invocation] = []  # each wrapper, and then the program
        self.inner: list[tuple[int, int]] = []  # the spans of `find -exec`
        self.last = Invocation(0, "")
        at = self._assignments(0)
        while at < len(words):
            self.last = Invocation(at, words[at])
            self.chain.append(self.last)
            self.of[at] = "program"
            self.last.end = self._arguments(at + 1)
            self.last.note_rehearsal()
            at = self._assignments(self.last.end)
        self.starts = [invocation.start for invocation in self.chain]
        self.program = self.last.program
        self.flags = self.last.flags
        self.operands = self.last.operands
        if self.program and not _SETTLED_LATE.isdisjoint([*self.program.traits, *self.program.operands]):
            _settle_roles(self.last, self.program, words, self.of)

    def value(self, at: int) -> str:
        return self.words[at][self.offsets.get(at, 0) :]

    def having(self, *roles: str) -> list[int]:
        if len(roles) == 1 and roles[0] not in self.of:
            return []
        return [at for at, role in enumerate(self.of) if role in roles]

    @property
    def known(self) -> bool:
        """It runs nothing that it is given, but for what is marked as a script."""
        return self.program is not None and self.program.operands[0] not in _MAY_RUN_ANYTHING

    @property
    def is_checker(self) -> bool:
        """A test runner, linter or formatter, or any other program that is harmless in a project."""
        return self.last.has("routine")

    @property
    def is_rehearsal(self) -> bool:
        return any(invocation.rehearsal for invocation in self.chain)

    @property
    def input(self) -> str:
        """This is the role of what it is fed: `script`, `code`, `query`, `patch`, or "" for data."""
        if not self.program or self.last.has("inert") or self.last.has("first") or "script" in self.of:
            return ""
        first_role = self.program.operands[0]
        if first_role not in ("shell", "source"):
            return "".join(self.last.trait("input"))
        names_no_file = not self.operands or self.words[self.operands[0]] in STDIN
        if first_role == "shell":
            return "script" if names_no_file or "-s" in self.flags else ""
        return "code" if names_no_file else ""

    def _assignments(self, at: int) -> int:
        while at < len(self.words) and is_assignment(self.words[at]):
            self.of[at] = "assignment"
            self.offsets[at] = self.words[at].index("=") + 1
            at += 1
        return at

    def _arguments(self, at: int) -> int:
        """Read the last invocation's arguments. Returns where they end, and a wrapped command may start."""
        words, invocation = self.words, self.last
        takes_options = not invocation.has("no-options")
        follows_unknown_option = False
        while at < len(words):
            word = words[at]
            program = invocation.program or any_program()
            role = self._next_operand_role(program)
            if takes_options and word == "--":
                self.of[at] = "flag"
                hands_on = program.operands == ["any"] or role == "sub"
                if hands_on and at + 1 < len(words) and look_up(words[at + 1]):
                    return at + 1
                takes_options, follows_unknown_option = hands_on, False
            elif takes_options and self._is_option(at, program, role):
                value_role, follows_unknown_option = self._option(at, program)
                if value_role == "run" and role == "source":  # `python -m`
                    return at + 1
                at = self._option_value(at, value_role, program)
            elif self._starts_command(at, program, role):
                return at
            elif role == "sub":
                self._subcommand(at, program, follows_unknown_option)
                follows_unknown_option = False
            elif role == "run" and is_flag(word):  # for an image's own program, of which nothing is known
                break
            else:
                self._operand(at, program, role, follows_unknown_option)
                takes_options = takes_options and role not in _ENDS_OPTIONS
                follows_unknown_option = False
            at += 1
        return len(words)

    def _next_operand_role(self, program: Program) -> str:
        roles = program.operands
        if program.has("first", self.last.flags):
            return roles[-1]
        return roles[min(len(self.last.operands), len(roles) - 1)]

    def _is_option(self, at: int, program: Program, role: str) -> bool:
        word = self.words[at]
        if at == self.last.start + 1 and "first-is-flags" in program.traits:  # `tar czf`
            return True
        return is_flag(word) or (role == "sub" and word.startswith("+"))  # `cargo +nightly`

    def _starts_command(self, at: int, program: Program, role: str) -> bool:
        word = self.words[at]
        if program.has("inert", self.last.flags) or is_flag(word):
            return False
        if role == "source":  # `python manage.py`
            return look_up(word) is not None
        if role == "sub":  # `pnpm prisma`
            return "launches" in program.traits and not program.subcommand(word) and look_up(word) is not None
        if role == "image":  # `docker run hashicorp/terraform:1.9 destroy`
            tool = look_up(word)
            given = look_up(self.words[at + 1]) if at + 1 < len(self.words) else None
            is_given_a_command = given is not None and (given is tool or given.operands[0] == "shell")
            return tool is not None and tool.operands == ["sub"] and not is_given_a_command
        return role == "run"

    def _subcommand(self, at: int, parent: Program, follows_unknown_option: bool) -> None:
        word, invocation = self.words[at], self.last
        name = word
        if "kinds" in parent.traits:
            name = _kinds_in(word)[0]
        program = parent.subcommand(name)
        if program is None and follows_unknown_option and self._has_operand_after(at):
            invocation.terms.append(Term(word, "any", may_be_value=True))  # `npm --loglevel warn install`
            return
        program = program or parent.other_subcommand(name)
        self.of[at] = "sub"
        invocation.program = program
        invocation.typed_subcommands.append(word)
        if program.path == [*parent.path, name]:
            invocation.terms.append(terms_of(program)[-1])
        else:
            invocation.terms = terms_of(program)
        if name != word:
            _add_further_kinds(invocation, parent, word)

    def _has_operand_after(self, at: int) -> bool:
        return at + 1 < len(self.words) and not is_flag(self.words[at + 1])

    def _operand(self, at: int, program: Program, role: str, may_be_value: bool) -> None:
        word, invocation = self.words[at], self.last
        key = word[: word.find("=") + 1]
        if not invocation.operands and word in program.traits.get("skip", ()):
            self.of[at] = "sub"
            return
        if role == "any" and (usual := _usual_role(key.rstrip("="), word[len(key) :])):  # `script.py --title=TEXT`
            role = usual
            self.offsets[at] = len(key)
        elif role == "any" and (usual := _usual_role(self.words[at - 1], word)):
            role = usual
        elif key in program.options:  # `dd if=FILE`
            role = program.options[key]
            self.offsets[at] = len(key)
        elif role == "run" or program.has("rest-is-text", invocation.flags):
            role = "text"
        for item in program.traits.get("prefixes", ()):
            prefix, _, flag = item.partition("=")
            if word.startswith(prefix) and word != prefix:  # `git push origin +main`
                invocation.flags.add(flag)
                word = word.removeprefix(prefix)
        self.of[at] = role
        invocation.operands.append(at)
        in_any_order = role in _IN_ANY_ORDER or is_assignment(word) or program.has("any-order", invocation.flags)
        term = Term(word, role, may_be_value, in_any_order)
        if "refspecs" in program.traits:
            term.also_means = word.rpartition(":")[2].removeprefix("refs/heads/")
        invocation.terms.append(term)

    def _option(self, at: int, program: Program) -> tuple[str, bool]:
        """Note the flags in this word. Returns the role of a value still to come, and whether that is unknown."""
        word, invocation = self.words[at], self.last
        has_dash = word.startswith(("-", "+"))
        if word.startswith("+"):
            flags, value_start = [word], len(word)
        else:
            flags, value_start = read_flags(word if has_dash else f"-{word}", program)
        invocation.flags.update(flags)
        self.of[at] = "flag"
        flag = flags[-1]
        role = next((program.options[one] for one in reversed(flags) if one in program.options), "")
        following = self.words[at + 1] if at + 1 < len(self.words) else None
        if not role and program.operands[-1] in ("any", "value", "sub") and flag not in program.usual:
            role = _usual_role(flag, word[value_start:] if value_start else following or "-")
        if value_start and has_dash:
            invocation.values.setdefault(flag, []).append(word[value_start:])
            if role:
                self.of[at] = role
                self.offsets[at] = value_start
            return "", False
        is_unknown = not role and flag not in program.usual
        if following is not None and (role or is_unknown):
            invocation.values.setdefault(flag, []).append(following)
        return role, is_unknown

    def _option_value(self, at: int, role: str, program: Program) -> int:
        """Returns the last word that belongs to the option."""
        words = self.words
        first = at + 1
        if role == "run":
            end = first
            while end < len(words) and words[end] not in (";", "+"):
                end += 1
            self.inner.append((first, end))
            self.of[first : end + 1] = ["inner"] * len(words[first : end + 1])
            return end
        if role == "script":
            while first < len(words) and is_flag(words[first]):  # `bash -c -e CODE`
                first += 1
        elif role == "code" and first < len(words) and program.options.get(program.usual.get(words[first], "")) == role:
            return at  # `node -p -e CODE`
        if not role or first >= len(words):
            return at
        takes_two = words[at] in program.traits.get("two-words", ()) and first + 1 < len(words)
        last = first + 1 if takes_two else first
        self.of[first : last + 1] = [role] * (last + 1 - first)
        return last


def _usual_role(flag: str, value: str) -> str:
    """Most programs mean a message by `--title`, and by `-m` before a phrase."""
    if is_flag(value) or value == "-":
        return ""
    return "text" if flag == "-m" and " " in value else any_program().options.get(flag, "")


def _settle_roles(invocation: Invocation, program: Program, words: list[str], roles: list[str]) -> None:
    """Correct the roles that depend on flags, which may come after the operands. `roles` has one for each word."""
    operands = invocation.operands
    if operands and invocation.has("first"):
        roles[operands[0]] = program.operands[-1]  # `grep FILE -e PATTERN`
    elif invocation.has("inplace") and len(operands) > 2 and not words[operands[0]]:
        roles[operands[1]] = "text"  # `sed -i '' SCRIPT`
    if any(trait in program.traits for trait in ("inert", "inplace", "rewrites")) or "test" in roles:
        for at in operands:
            roles[at] = _settled_role(invocation, roles[at], word_before=words[at - 1])
    for item in invocation.trait("as-flag"):  # `--signal=KILL:-9`
        spelt, _, flag = item.rpartition(":")
        option, _, value = spelt.partition("=")
        if value in invocation.values.get(option, ()):
            invocation.flags.add(flag)
    signs_of_running = [sign.replace("_", " ") for sign in invocation.trait("runs")]
    for at, word in enumerate(words):
        if roles[at] == "text" and any(sign in word + "$" for sign in signs_of_running):
            roles[at] = "any"


def _settled_role(invocation: Invocation, role: str, word_before: str) -> str:
    if role == "test":
        return "file" if word_before in _FILE_TESTS else "text"
    if role in ("shell", "source", "write") and invocation.has("inert"):
        return "file"
    if role == "shell" and ("-s" in invocation.flags or "--command" in invocation.flags):
        return "any"
    if role in ("read", "file") and invocation.has("inplace"):
        return "write"
    if role == "any" and invocation.has("rewrites"):
        return "rewrite"
    return role


def _kinds_in(word: str) -> list[str]:
    return [kind.partition(".")[0] for kind in word.partition("/")[0].split(",")]


def _add_further_kinds(invocation: Invocation, parent: Program, word: str) -> None:
    """The first kind is the invocation's last term. Add the others, and the resource's name."""
    for kind in _kinds_in(word)[1:]:
        invocation.terms[-1].in_any_order = True
        invocation.terms.append(Term(parent.descend([kind]).path[-1], "sub"))
    name = word.partition("/")[2]
    if name:
        invocation.terms.append(Term(name, "value"))
