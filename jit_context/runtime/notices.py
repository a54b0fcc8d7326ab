"""Tell the user, once per session, of each rule that is not in force."""

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.model.event import REPLY, RESULT, Event
from jit_context.model.session import Session
from jit_context.model.verdict import Verdict

_MOST_NAMED = 8
_LONGEST_PROBLEM = 400


def named(tree: Tree, files: list[str]) -> str:
    text = ", ".join(tree.label + file for file in files[:_MOST_NAMED])
    return f"{text} and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else text


def announce(tree: Tree, event: Event, session: Session, judge: Judge, verdict: Verdict) -> None:
    """Of the indexes that this event has opened."""
    for dimension, table in list(tree.tables.items()):
        place = f"{tree.root} {dimension}"
        if table.meta.get("problems"):
            if session.first_time(f"told user {place} {table.meta['problems']}"):
                verdict.for_user += _new_problems(tree, dimension, session, "user")
            if event.kind != REPLY and session.first_time(f"told agent {place} {table.meta['problems']}"):
                verdict.for_agent += _new_problems(tree, dimension, session, "agent")
        mode = judge.jev_mode() if table.count("asks") else "enforce"
        if mode != "enforce" and session.first_time(f"told {place} jev {mode} {table.count('asks')}"):
            state = "Jev is off" if mode == "off" else "Jev only observes"
            rules = named(tree, tree.listed(dimension, "asks"))
            verdict.tell_user(f"{state}, so these rules are not in force: {rules}. Run `jit jev enforce`.")
        if table.count("waits") and session.first_time(f"told {place} waits {table.count('waits')}"):
            _announce_missing_hook(tree, dimension, event, verdict)


def _new_problems(tree: Tree, dimension: str, session: Session, audience: str) -> list[str]:
    problems = [tree.label + text for kind in ("problem", "doubt") for text in tree.listed(dimension, kind)]
    new = [text for text in problems if not session.get(f"told {audience} {system.digest(text)}")]
    lines = []
    for text in new[:_MOST_NAMED]:
        session.set(f"told {audience} {system.digest(text)}", "1")
        lines.append(system.printable(text[:_LONGEST_PROBLEM]))
    if len(new) > _MOST_NAMED:
        lines.append(f"{len(new) - _MOST_NAMED} more are not in force. `jit rebuild` lists them.")
    return lines


def _announce_missing_hook(tree: Tree, dimension: str, event: Event, verdict: Verdict) -> None:
    from jit_context.hosts.registered import hears_results, init_command

    if event.kind != RESULT and not hears_results(tree.project, event.host, event.starting_folder):
        rules = named(tree, tree.listed(dimension, "waits"))
        mend = f"Run `{init_command(event.host)}` to register one."
        verdict.tell_user(f"these rules need a hook after each call, and are not in force: {rules}. {mend}")
