import os
from enum import StrEnum
from typing import Annotated

import typer

from jit_context.cli.output import Base, Json, plural, print_json, say
from jit_context.compiler.problems import Problem
from jit_context.insight.check.run import check
from jit_context.system import printable

_JSON_FIELDS = ("level", "kind", "file", "line", "message")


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
    result = check(str(base) if base else None)
    errors, warnings = result.count("error"), result.count("warning")
    failed = bool(errors or (strict and warnings))
    usual = Format.github if os.environ.get("GITHUB_ACTIONS") == "true" else Format.text
    format = Format.json if json else format or usual
    if format == Format.json:
        counts = {"entries": result.entries, "errors": errors, "warnings": warnings}
        problems = [{name: getattr(problem, name) for name in _JSON_FIELDS} for problem in result.problems]
        print_json({"ok": not failed, "checkout": result.top, "trees": result.trees, **counts, "problems": problems})
    else:
        for problem in result.problems:
            if format == Format.github:
                print(_annotation(problem))
            else:
                colour = "red" if problem.level == "error" else "yellow"
                say(f"{problem.file}:{problem.line}: {problem.level}: {problem.message}", colour)
        for remark in result.remarks:
            say(remark)
        checked = f"{plural(result.entries, 'entry')} in {plural(len(result.trees), 'tree')}"
        say(f"Checked {checked}: {plural(errors, 'error')}, {plural(warnings, 'warning')}.", bold=True)
    raise typer.Exit(1 if failed else 0)


def _annotation(problem: Problem) -> str:
    """A workflow command of GitHub Actions. In it, `%` starts an escape, and `:` and `,` end a property."""
    file = printable(problem.file).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    message = printable(problem.message).replace("%", "%25")
    return f"::{problem.level} file={file},line={problem.line},title=jit check::{message}"
