"""One program of a command, with its subcommands, flags and operands in their usual spelling."""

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
