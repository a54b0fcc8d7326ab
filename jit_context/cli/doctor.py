import typer

from jit_context import system
from jit_context.cli.output import Base, Json, find_stack, plural, print_json, say
from jit_context.errors import JitError
from jit_context.insight.doctor.checks import examine
from jit_context.insight.doctor.entries import check_sparse
from jit_context.model.finding import Finding
from jit_context.runtime import trees

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}
_CHECKS_OF_FORCE = {"hooks", "round trip"}  # after a warning from these, some call may go unchecked


def command(base: Base = None, json: Json = False) -> None:
    """Check that every rule is in force, or find out why nothing fired.

    Run it where you start the agent. It exits 1 if a rule is not in force.
    """
    start = system.absolute(str(base or "."))
    if trees.nearest(start) is None:
        for finding in check_sparse(start):
            raise JitError(f"{finding.message} {finding.mend}")
    tree = find_stack(base).main
    if not system.relative(start, tree.root) or system.relative(start, system.parent(tree.folder)) is not None:
        start = tree.root  # nobody starts a session among the entries
    findings = examine(tree, start)
    has_errors = any(finding.level == "error" for finding in findings)
    if json:
        print_json({"ok": not has_errors, "findings": [finding._asdict() for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.level:9}{finding.check}: {finding.message}", _COLOURS[finding.level])
            if finding.mend:
                say(f"{'':9}Fix: {finding.mend}")
        say(_conclusion(findings, start), bold=True)
    raise typer.Exit(has_errors)


def _conclusion(findings: list[Finding], start: str) -> str:
    if errors := sum(finding.level == "error" for finding in findings):
        return f"{plural(errors, 'thing')} to fix."
    warned = {finding.check for finding in findings if finding.level == "warning"}
    if warned & _CHECKS_OF_FORCE:
        return "Nothing is broken, but see the warnings: some calls may go unchecked."
    if "switched off" in warned:
        return "Nothing is broken, but you have switched some entries off."
    if "folders" in warned:
        return f"The rules are in force in a session that starts in {start}, but not in its subfolders."
    return "Every rule is in force."
