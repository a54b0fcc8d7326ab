from typing import Any

from rich.filesize import decimal

from jit_context.cli import summaries
from jit_context.cli.output import Base, Json, find_stack, plural, print_json, print_table, say
from jit_context.cli.summaries import MOST_ROWS, Since, bar, heading
from jit_context.insight.figures import parse_since
from jit_context.insight.records import Log
from jit_context.insight.stats import COLUMNS, summarise
from jit_context.runtime import trees


def command(since: Since = "", base: Base = None, json: Json = False) -> None:
    """Show what each entry has done, what that saved, and how long the hook takes."""
    tree = trees.load(find_stack(base).main)
    log = Log.of(tree)
    result = summarise(tree, log, parse_since(since))
    nothing = f"Nothing was logged since {since}. Try a longer --since." if since and log.path.exists() else ""
    message = "" if result["events"] else nothing or log.absence()
    if json:
        print_json(result | {"message": message})
        return
    say(message or f"{plural(result['events'], 'event')} in {plural(result['sessions'], 'session')}.")
    if not message:
        _print_entries(result["entries"])
        summaries.print_names("Never fired", result["never_fired"])
        rejected = "{keyword}: {rejected} of {asked} times, for {entry}"
        summaries.print_names(
            "Keywords that Jev keeps rejecting", [*map(rejected.format_map, result["rejected_keywords"])]
        )
        _print_context(result["context"])
        _print_times(result["hook_ms"])
    _print_overridden(result["overridden"])
    summaries.print_skipped(result["skipped"])


def _print_entries(rows: list[dict[str, Any]]) -> None:
    if rows:
        columns = [column for column in COLUMNS if any(row[column] for row in rows)]
        totals = [sum(row[column] for column in columns) for row in rows[:MOST_ROWS]]
        say()
        print_table(
            ("Entry", *map(str.capitalize, columns), ""),
            (
                [row["entry"], *(row[column] or "" for column in columns), bar(total, totals[0])]
                for row, total in zip(rows, totals, strict=False)
            ),
        )
        summaries.print_rest(len(rows))


def _print_overridden(rows: list[dict[str, Any]]) -> None:
    if rows:
        heading("Most often overridden")
        print_table(
            ("Entry", "Allowed", "Switched off", "Fired while off"), (list(row.values()) for row in rows[:MOST_ROWS])
        )
        summaries.print_rest(len(rows))


def _print_context(context: dict[str, int]) -> None:
    heading(f"Context, over {plural(context['contexts'], 'context window')}")
    sizes = {"delivered": context["delivered_bytes"], "loading everything": context["everything_bytes"]}
    for label, size in sizes.items():
        say(f"  {label:<19}{decimal(int(size)):>10}  {bar(size, max(sizes.values()))}")


def _print_times(times: dict[str, dict[str, float]]) -> None:
    heading("Time in the hook, without Python's own start")
    slowest = max((row["p95"] for row in times.values()), default=0)
    print_table(
        ("Event", "Count", "p50 ms", "p95 ms", ""),
        ([kind, row["events"], row["p50"], row["p95"], bar(row["p95"], slowest)] for kind, row in times.items()),
    )
