import typer

from jit_context.cli.output import Base, Json, find_tree, plural, print_json, say
from jit_context.insight.doctor import examine

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


def command(base: Base = None, json: Json = False) -> None:
    """Find out why nothing fired. Exits 1 if a rule is not in force."""
    findings = examine(find_tree(base))
    errors = sum(finding.level == "error" for finding in findings)
    if json:
        print_json({"ok": not errors, "findings": [finding._asdict() for finding in findings]})
    else:
        for finding in findings:
            say(f"{finding.level:9}{finding.check}: {finding.message}", _COLOURS[finding.level])
            if finding.mend:
                say(f"{'':9}Mend: {finding.mend}")
        say(f"{plural(errors, 'thing')} to mend." if errors else "Every rule is in force.", bold=True)
    raise typer.Exit(bool(errors))
