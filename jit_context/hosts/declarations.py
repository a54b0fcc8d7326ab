"""What each host cannot do, and what happens instead, in words. `jit doctor` and the manual's table both use these."""

from collections.abc import Iterable
from typing import NamedTuple

from jit_context.hosts.common_setup import Setup
from jit_context.model.event import Abilities


class Gap(NamedTuple):
    ability: str  # its name in `Abilities`
    what: str
    instead: str


GAPS = (
    Gap("can_ask", "ask the user", "`mode: ask` refuses, and points to `jit allow`. An ask from Jev only warns."),
    Gap("takes_context_before_call", "take context before a call", "Entries for a call are given after it."),
    Gap("can_tell_user", "show a notice", "The agent is asked to tell you."),
    Gap(
        "starts_after_compaction",
        "take context after compaction",
        "`always` entries come again with the next prompt or call.",
    ),
    Gap("keeps_context_on_resume", "keep all context on resuming", "What did not come with a prompt comes again."),
    Gap(
        "names_subagents",
        "say which subagent made a call",
        "Calls made while a subagent runs count as its own. Subagents that run side by side count as one.",
    ),
    Gap(
        "names_mcp_servers",
        "name an MCP tool's server",
        "A rule on `mcp__SERVER__TOOL` holds for that tool of any server, so `mcp__SERVER__*` covers all MCP tools.",
    ),
    Gap(
        "gives_reply",
        "give the reply when the agent stops",
        "It is taken from the transcript or an earlier event. If it cannot be had, you are told.",
    ),
    Gap("marks_second_reply", "mark a reply that follows a send-back", "The hook counts, and sends back once a turn."),
)


def gaps_of(abilities: Abilities) -> list[Gap]:
    return [gap for gap in GAPS if not getattr(abilities, gap.ability)]


def as_markdown(setups: Iterable[Setup]) -> str:
    """The part of docs/hosts.md that says what each host can do."""
    setups = list(setups)
    hosts = {title: abilities for setup in setups for title, abilities in setup.abilities.items()}
    never_run = [title for setup in setups for title in setup.never_run]
    rows = [["Can it", *hosts, "If not"], ["---"] * (len(hosts) + 2)]
    for gap in GAPS:
        answers = ["yes" if getattr(abilities, gap.ability) else "**no**" for abilities in hosts.values()]
        rows.append([gap.what, *answers, gap.instead])
    sizes = [f"{abilities.context_bytes:,}" for abilities in hosts.values()]
    rows.append(["take this many bytes with one event", *sizes, "The rest is listed, and may come later."])
    runs = ["**no**" if title in never_run else "yes" for title in hosts]
    rows.append(["be run by our tests", *runs, "It was never run. It is tested on payloads built from its documents."])
    table = [f"| {' | '.join(row)} |" for row in rows]
    caveats = [f"- **{setup.title}.** {' '.join(setup.caveats)}" for setup in setups if setup.caveats]
    return "\n".join([*table, "", *caveats])
