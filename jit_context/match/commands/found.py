"""A match in a command line."""

from jit_context.match.commands.words import without_flags
from jit_context.shell.invocation import Invocation, is_flag, read_flags
from jit_context.shell.programs import any_program
from jit_context.shell.roles import Roles
from jit_context.shell.run import Run


class Found:
    """A match in one command; or, with no one command to blame, across several."""

    trigger = ""  # of a list of patterns, the one that matched

    def __init__(
        self, runs: list[Run], invocations: list[Invocation] | None = None, is_operand: bool = False, text: str = ""
    ) -> None:
        self.runs = runs
        self.invocations = invocations or []  # the one that matched, and those that it wraps
        self.is_operand = is_operand  # of a program that does not run it
        self._text = text

    @property
    def text(self) -> str:
        return self._text or str(self.runs[0])

    def has(self, wanted: str, required: bool) -> bool:
        """A flag compares whole and in any spelling, and anything else as a substring."""
        related = list(self.runs)
        if len(related) == 1:  # `psql --single-transaction -c "DROP TABLE a"` is one command to its author
            related += [piece for piece in related[0].pieces if piece.may_be_command or not is_flag(wanted)]
            if required and related[0].inside and (is_flag(wanted) or not related[0].is_query):
                related.append(related[0].inside)
        if not is_flag(wanted):
            return any(_has_text(wanted, run) for run in related)
        if self.invocations and not required:
            related = related[1:]  # a wrapper's flag is not the matched command's
        invocations = self.invocations + [one for run in related for one in invocations_from(run, 0)]
        return bool(invocations) and without_flags(wanted.split(), invocations) == []

    def is_rehearsal(self, named: list[str]) -> bool:
        """It only asks for help or runs dry, and the rule, whose words are `named`, is not about just that."""
        if len(self.runs) != 1:
            return False
        for invocation in [*self.runs[0].roles.chain, *self.invocations]:
            if invocation.rehearsal:
                program = invocation.program or any_program()
                flags = {flag for word in named if is_flag(word) for flag in read_flags(word, program)[0]}
                if invocation.rehearsal.isdisjoint([*named, *flags]):
                    return True
        return False


def _has_text(wanted: str, run: Run) -> bool:
    if run.is_query:
        return wanted.lower() in run.piece_text.lower()
    return wanted in str(run) or bool(run.heredocs and wanted in (run.stdin or ""))


def invocations_from(run: Run, at: int) -> list[Invocation]:
    """Return the invocation that word `at` belongs to, those that it wraps, and a script that the last of them runs."""
    roles = run.roles
    invocations = [invocation for invocation in roles.chain if invocation.end > at]
    if roles.operands and roles.of[roles.operands[0]] in ("shell", "source"):
        invocations += Roles(run.words[roles.operands[0] :]).chain
    return invocations
