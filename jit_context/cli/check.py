import os
from enum import StrEnum
from typing import Annotated

import typer

from jit_context.cli.output import Base, Json, plural, print_json, say
from jit_context.insight.check.run import ERROR, WARNING, Issue, check
from jit_context.system import printable


class Format(StrEnum):
    text = "text"
    json = "json"
    github = "github"


Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
Chosen = Annotated[Format | None, typer.Option("--format", help="By default github in GitHub Actions, else text.")]


def command(base: Base = None, strict: Strict = False, json: Json = False, format: Chosen = None) -> None:
    """Find broken and outdated entries in a checkout, for CI.

    It writes nothing, and exits 1 if an entry is broken or one of its examples fails.
    """
    report = check(str(base) if base else None)
    errors, warnings = report.count(ERROR), report.count(WARNING)
    failed = bool(errors or (strict and warnings))
    usual = Format.github if os.environ.get("GITHUB_ACTIONS") == "true" else Format.text
    format = Format.json if json else format or usual
    if format == Format.json:
        counts = {"entries": report.entries, "errors": errors, "warnings": warnings}
        problems = [issue._asdict() for issue in report.issues]
        print_json({"ok": not failed, "checkout": report.top, "trees": report.trees, **counts, "problems": problems})
    else:
        for issue in report.issues:
            if format == Format.github:
                print(_annotation(issue))
            else:
                colour = "red" if issue.level == ERROR else "yellow"
                say(f"{issue.file}:{issue.line}: {issue.level}: {issue.message}", colour)
        checked = f"{plural(report.entries, 'entry')} in {plural(len(report.trees), 'tree')}"
        say(f"Checked {checked}: {plural(errors, 'error')}, {plural(warnings, 'warning')}.", bold=True)
    raise typer.Exit(1 if failed else 0)


def _annotation(issue: Issue) -> str:
    """A workflow command of GitHub Actions. In it, `%` starts an escape, and `:` and `,` end a property."""
    file = printable(issue.file).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    message = printable(issue.message).replace("%", "%25")
    return f"::{issue.level} file={file},line={issue.line},title=jit check::{message}"
