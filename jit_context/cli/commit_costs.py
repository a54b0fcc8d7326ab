"""Printing what commits cost in context, for `adopt` and `replay --commits`."""

from typing import Any

from jit_context.cli.output import plural, print_table, say
from jit_context.compiler.problems import shorten
from jit_context.model.limits import COMMIT_FILES

_MOST_ENTRIES = 5


def print_each_commit(result: dict[str, Any]) -> None:
    if not result["commits"]:
        return
    rows = [
        (row["commit"], f"{row['before']:,}", f"{row['after']:,}", f"{row['added']:,}", shorten(row["subject"]))
        for row in result["commits"]
    ]
    print_table(("Commit", "Before", "After", "By hooks", "Subject"), rows)
    if result["entries"]:
        say()
        say("The entries that added the most, over all these commits:")
        for row in result["entries"][:_MOST_ENTRIES]:
            say(f"  {row['entry']} ({row['bytes']:,} bytes)")
    say()


def print_typical_commit(result: dict[str, Any]) -> None:
    commits, typical = result["commits"], result["median"]
    if not commits:
        say("There are no commits to replay yet.")
        return
    say(f"Replayed {plural(len(commits), 'commit')}, counting the instruction files and all that the hooks add.")
    if large := [row for row in commits if row["files_replayed"] < row["files"]]:
        say(COMMIT_FILES.notice(plural(len(large), "large commit")))
    share = "" if typical["share"] is None else f" That is {typical['share']:.0%}."
    say(
        f"Context for a typical commit: {typical['before']:,} bytes before, {typical['after']:,} after.{share}",
        bold=True,
    )
    if result["held"]:
        say(f"Calls held once, so that the agent reads an entry first: {result['held']:.1f} for a commit, on average.")
