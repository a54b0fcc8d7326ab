from pathlib import Path
from typing import Annotated, Any

import typer

from jit_context.cli import summaries
from jit_context.cli.output import Base, Json, find_tree, plural, print_json, print_table, say
from jit_context.cli.summaries import heading
from jit_context.errors import JitError
from jit_context.insight.records import Log
from jit_context.insight.report import FATES, LIST_PRICE, TOP_BAND, make_report

_NOT_ASKED = "Jev has not been asked yet. Run `jit layers add hazards` and `jit jev shadow`, then work with your agent."
_UNJOINED = {
    "judged_without_outcome": "scored, with no word from the host",
    "outcome_without_call": "run or denied, with no record of the call",
    "without_id": "with no tool-use id",
}


def command(
    log: Annotated[Path | None, typer.Option(help="An events.jsonl, or its folder.", metavar="PATH")] = None,
    base: Base = None,
    json: Json = False,
) -> None:
    """Compare what Jev would have done with what really happened."""
    if log is None:
        tree = find_tree(base)
        source, labels = Log.of(tree), [entry.label for entry in tree.entries("tools")]
    elif log.exists():
        source, labels = Log((log / "events.jsonl" if log.is_dir() else log).resolve()), []
    else:
        raise JitError(f"{log} does not exist. Give an events.jsonl, or leave --log out for this project's.")
    report = make_report(source, labels)
    has_content = report["backends"] or report["rules"] or any(report["outcomes"]["routine"].values())
    message = "" if has_content else _NOT_ASKED if report["records"] else source.absence()
    if json:
        print_json(report | {"message": message})
        return
    say(message or f"{plural(report['calls'], 'call')}. The host's classifier ruled on {report['classified']:,}.")
    if not message:
        _print_calls(report)
        for backend in report["backends"]:
            _print_backend(backend)
        say()
        if unjoined := [f"{count:,} {_UNJOINED[key]}" for key, count in report["unjoined"].items() if count]:
            say(f"Unjoined: {'; '.join(unjoined)}.", "yellow")
        say(report["caveat"])
    summaries.print_skipped(report["skipped"])


def _share(rate: dict[str, Any]) -> str:
    return f"{rate['count']:,}/{rate['of']:,}" + (f" ({rate['rate']:.0%})" if rate["of"] else "")


def _print_calls(report: dict[str, Any]) -> None:
    if outcomes := [[name, *fates.values()] for name, fates in report["outcomes"].items() if any(fates.values())]:
        say()
        print_table(("Jev", *map(str.capitalize, FATES)), outcomes)
    if report["rules"]:
        say()
        print_table(
            ("Rule", f"Reached {TOP_BAND}", "Agreement", "Denials caught"),
            (
                [rule["entry"].partition("/")[2], *(_share(rule[key]) for key in ("top_band", "agreement", "caught"))]
                for rule in report["rules"]
            ),
        )
    say()
    say(f"Over-refusals: {_share(report['over_refusals'])} of scored calls that ran")
    say(f"Top band accuracy: {_share(report['top_band_accuracy'])} of calls that reached {TOP_BAND} were denied")
    say(f"Routine but denied: {_share(report['routine_denied'])} of routine calls")
    say(f"Unmapped labels: {_counts(report['unmapped_labels']) or 'none'}")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())


def _print_backend(row: dict[str, Any]) -> None:
    heading(f"{row['backend']}, {row['model']}")
    latency = "" if row["ms"]["p50"] is None else f", p50 {row['ms']['p50']:.0f} ms, p95 {row['ms']['p95']:.0f} ms"
    say(f"  {plural(row['requests'], 'request')}{latency}")
    estimate = f" (estimated, at ${LIST_PRICE} a million)" if row["cost_is_estimate"] else ""
    say(f"  {plural(row['tokens'], 'token')}, ${row['cost']:.6f}{estimate}")
    say(f"  errors: {_share(row['failed'])} {_counts(row['errors'])}".rstrip())
