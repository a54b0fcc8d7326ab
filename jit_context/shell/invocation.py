"""The words of a command: its flags and assignments, and each program in it with its subcommands and operands."""

from jit_context.shell.programs import Program, base_name, look_up


class Term:
    """A word that is no option: the program, a subcommand or an operand, in its usual spelling."""

    also_means = ""  # `main` for the refspec `HEAD:main`

    def __init__(self, text: str, role: str, may_be_value: bool = False, in_any_order: bool = False) -> None:
        self.text = text
        self.role = role
        self.may_be_value = may_be_value  # it follows an option of which nothing is known
        self.in_any_order = in_any_order


class Invocation:
    """One program and its own words. `sudo git push` has two."""

    def __init__(self, start: int, word: str) -> None:
        self.start = start
        self.end = start + 1
        self.word = word
        self.program = look_up(word)
        self.terms = terms_of(self.program) if self.program else [Term(base_name(word), "program")]
        self.name = self.terms[0].text
        self.typed_subcommands: list[str] = []
        self.flags: set[str] = set()
        self.values: dict[str, list[str]] = {}
        self.operands: list[int] = []
        self.rehearsal: set[str] = set()  # the flags that make it ask for help, or run dry

    def has(self, trait: str) -> bool:
        return self.program is not None and self.program.has(trait, self.flags)

    def trait(self, name: str) -> list[str]:
        return self.program.traits.get(name, []) if self.program else []

    def note_rehearsal(self) -> None:
        """Note whether it only asks for help or runs dry. All its words must have been read."""
        harmless = {"--help", *self.trait("help"), *self.trait("dry-run")}
        for flag in harmless & self.flags:
            if self.values.get(flag, [""])[-1] not in ("false", "none"):
                self.rehearsal.add(flag)
        terms = self.terms
        if self.program and self.program.root.operands == ["sub"] and len(terms) > 1:
            if terms[1].text == "help" or (terms[-1].text == "help" and "help" in harmless):
                self.rehearsal.add("help")
        elif self.end == self.start + 2 and "--version" in self.flags:
            self.rehearsal.add("--version")


def terms_of(program: Program) -> list[Term]:
    in_any_order = program.has("any-order", set())
    return [Term(program.path[0], "program"), *(Term(name, "sub", False, in_any_order) for name in program.path[1:])]


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").partition("[")[0].isidentifier()


def is_flag(word: str) -> bool:
    """A lone dash is none, nor is a message that starts as a list does: `- Fix the tax`."""
    return word[:1] == "-" and len(word) > 1 and " " not in word.partition("=")[0][:3]


def read_flags(word: str, program: Program) -> tuple[list[str], int]:
    """Return the flags in a word, in their usual spelling, and where in it the last one's value starts, or 0."""
    name, equals, _ = word.partition("=")
    after_name = len(name) + 1 if equals else 0
    if len(word) == 3 and equals:  # `cut -d=`
        after_name = 2
    if name[1:2] == "-" or name in program.usual or name[1:].isdigit() or "one-dash" in program.traits:
        return program.usual_flags(name), after_name
    letters = name[1:].partition(".")[0].rstrip("0123456789")
    if program.operands == ["any"] and word[:2] not in program.options and not _looks_like_cluster(letters):
        has_value_attached = word[1].isalpha() and not name[2:].islower()  # `-XDELETE`, but not `-force`
        return (program.usual_flags(word[:2]), 2) if has_value_attached else ([name], after_name)
    return _read_cluster(word, program)


def _read_cluster(word: str, program: Program) -> tuple[list[str], int]:
    flags: list[str] = []
    for at in range(1, len(word)):
        if word[at].isalpha():
            flags += program.usual_flags("-" + word[at])
            takes_rest = program.options.get(flags[-1], "script") != "script"  # `bash -ce CODE`
            if takes_rest or "-" + word[at] in program.traits.get("attached", ()):
                return flags, at + 1 if at + 1 < len(word) else 0
        elif flags:
            return flags, at + 1 if word[at] == "=" else at  # `-j4`, `-i.bak`
        elif not word[at].isdigit():  # digits may come first, as in `perl -0777pi`
            break
    return flags or [word], 0


def _looks_like_cluster(letters: str) -> bool:
    """`-rf` and `-fsSLOk` are several flags, but `-force` and `-destroy` are one."""
    vowels = sum(letters.count(vowel) for vowel in "aeiou")
    return letters.isalpha() and (len(letters) <= 4 or vowels <= 1) and not (len(letters) > 4 and letters.isupper())
