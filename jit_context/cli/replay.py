from typing import Annotated, Any

import typer

from jit_context.cli import commit_costs, summaries
from jit_context.cli.output import Base, Json, find_stack, plural, print_json, say
from jit_context.cli.summaries import MOST_ROWS, Since, Transcripts
from jit_context.errors import JitError
from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.index.tree import Tree
from jit_context.insight.commit_replay import replay_commits
from jit_context.insight.replay import replay
from jit_context.insight.snapshot import Snapshots

_COMMITS = "Replay the last N commits instead, and show what each costs in context."


def command(
    paths: Transcripts = None,
    entry: Annotated[str, typer.Option(help="Show only this entry or layer, with more samples.", metavar="NAME")] = "",
    since: Since = "",
    commits: Annotated[int | None, typer.Option(help=_COMMITS, metavar="N", min=1)] = None,
    base: Base = None,
    json: Json = False,
) -> None:
    """Try today's entries on past sessions. Nothing is sent, logged or remembered."""
    project = Snapshots(find_stack(base))
    if commits:
        if paths or entry or since:
            raise JitError("--commits replays git's history, so it takes no transcripts, --entry or --since.")
        _replay_commits(project.main, commits, json)
        return
    with summaries.open_history(project.main.project, paths, since) as history:
        result = replay(project, history, entry, samples=10 if entry else 3)
    message = "" if result["sessions"] else summaries.no_transcripts(paths, since)
    if json:
        print_json(result | {"message": message, "hosts_read": list(TRANSCRIPT_FORMATS)})
        return
    if message:
        say(message)
    else:
        _print(result)
    summaries.print_hosts_read()
    summaries.print_skipped(result["skipped"])


def _replay_commits(tree: Tree, count: int, json: bool) -> None:
    result = replay_commits(tree, count)
    if json:
        print_json(result)
    else:
        commit_costs.print_each_commit(result)
        commit_costs.print_typical_commit(result)


def _print(result: dict[str, Any]) -> None:
    events, sessions = plural(sum(result["events"].values()), "event"), plural(result["sessions"], "session")
    say(f"Replayed {events} of {sessions}. {plural(len(result['entries']), 'entry')} would have fired.")
    for row in result["entries"][:MOST_ROWS]:
        summaries.heading(f"{row['entry']} (in shadow)" if row["shadow"] else row["entry"])
        counts = ", ".join(f"{outcome} {count:,}" for outcome, count in row["outcomes"].items())
        say(f"  {counts}, in {plural(row['sessions'], 'session')}", "red" if "refused" in row["outcomes"] else "green")
        if row["only_if"]:
            say(f"  At most: a replay cannot tell whether `only_if: {row['only_if']}` was true at the time.")
        for sample in row["samples"]:
            say(f"  {sample['time']}  {sample['outcome']}: {sample['text']}")
    summaries.print_rest(len(result["entries"]))
    summaries.print_names("Never fired", result["never_fired"])
    summaries.print_names("Not in force", result["not_in_force"])
    summaries.print_names("Notices", result["notices"])
    if any("for Jev" in row["outcomes"] for row in result["entries"]):
        say()
        say('"for Jev" counts what Jev would have been asked about. A replay does not ask it.')
