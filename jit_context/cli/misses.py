from typing import Annotated

import typer

from jit_context.cli import summaries
from jit_context.cli.output import Base, Json, locate_tree, plural, print_json, say
from jit_context.cli.summaries import Since, Transcripts
from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.insight.misses import find_misses
from jit_context.insight.snapshot import Snapshot


def command(
    paths: Transcripts = None,
    since: Since = "",
    top: Annotated[int, typer.Option(help="How many of each to show.", min=1, metavar="N")] = 10,
    base: Base = None,
    json: Json = False,
) -> None:
    """Find phrases and folders that keep coming up, with no entry to answer them."""
    tree = Snapshot(locate_tree(base).root)
    with summaries.open_history(tree.root, paths, since) as history:
        result = find_misses(tree, history, top)
    message = "" if result["sessions"] else summaries.no_transcripts(paths, since)
    if json:
        print_json(result | {"message": message, "hosts_read": list(TRANSCRIPT_FORMATS)})
        return
    nothing = "" if result["phrases"] or result["folders"] else " Nothing without an entry came up in more than one."
    say(message or f"Read {plural(result['sessions'], 'session')}.{nothing}")
    for kind, title in (("phrase", "Talked about, with no entry"), ("folder", "Touched, with no entry")):
        if rows := result[f"{kind}s"]:
            summaries.heading(title)
        for row in rows:
            say(f"{row[kind]}: {plural(row['times'], 'time')} in {plural(row['sessions'], 'session')}")
            say(f"  {row['command']}", "cyan")
    summaries.print_hosts_read()
    summaries.print_skipped(result["skipped"])
