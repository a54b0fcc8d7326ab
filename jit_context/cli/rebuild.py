from typing import Annotated

import typer

from jit_context.cli import building
from jit_context.cli.output import Base, Json, locate_tree, plural, print_json, say
from jit_context.compiler.keywords import MOST_SHARING

Strict = Annotated[bool, typer.Option("--strict", help="Also fail on a suspect rule, or a non-POSIX regex.")]


def command(base: Base = None, strict: Strict = False, json: Json = False) -> None:
    """Index the entries, and report those that are broken.

    It exits 1 if one is broken. The rest are still indexed. The hooks also rebuild by themselves after an edit.
    """
    report = building.rebuild(locate_tree(base))
    if json:
        print_json(report)
    else:
        building.print_problems(report)
        if shared := sorted(report["shared_keywords"].items(), key=lambda item: -item[1]):
            say(
                f"Ambiguous: more than {MOST_SHARING} entries share each of these. Prefer more telling keywords.",
                "yellow",
            )
            for keyword, count in shared[:20]:
                say(f"  {keyword}: {count} entries")
            if shared[20:]:
                say(f"  ... and {len(shared) - 20} more. --json has them all.")
        counts = ", ".join(f"{count:,} {dimension}" for dimension, count in reversed(report["entries"].items()))
        broken = f" {report['refused']} broken." if report["refused"] else ""
        say(f"Indexed {plural(sum(report['entries'].values()), 'entry')}: {counts}.{broken}", bold=True)
    raise typer.Exit(building.has_failed(report, strict))
