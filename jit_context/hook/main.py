"""Read one payload, answer it, and exit 0 whatever happens."""

import sys
import time

from jit_context import engine, system
from jit_context.hook import hosts
from jit_context.hook.session import StoredSession
from jit_context.index.tree import DIMENSIONS, Tree
from jit_context.match.triggers import PARTS
from jit_context.runtime import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.model.event import Event

MOST_PAYLOAD_BYTES = 32_000_000


def main(arguments: list[str]) -> None:
    system.owns_process = True
    try:
        reply = _answer(arguments)
    except BaseException as error:
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        reply = hosts.say([f"the hook failed, so no rule was checked ({cause}). Run `jit doctor`."])
    try:
        if reply:
            with open(1, "wb", closefd=False) as output:
                output.write(system.to_json(reply).encode() + b"\n")
    finally:
        system.os._exit(0)  # tidying up would take longer than the work, and a stalled request is not waited for


def _answer(arguments: list[str]) -> dict[str, object]:
    started = time.monotonic()
    if unknown := [word for word in arguments if word not in PARTS and not word.startswith(("--via=", "--job"))]:
        return hosts.say([f"`jit hook` takes prompt, path or tool, not {unknown[0]}. No rule was checked."])
    if system.os.isatty(0):
        return hosts.say(["`jit hook` reads a host's JSON from stdin. To try an entry, use `jit dry-run`."])
    data = sys.stdin.buffer.read(MOST_PAYLOAD_BYTES + 1)
    if "--job" in arguments:
        from jit_context.runtime.background import work

        work(system.from_json(data.decode()))
        return {}
    if len(data) > MOST_PAYLOAD_BYTES:
        return hosts.say(["this event is larger than 32 MB, so no rule was checked."])
    try:
        event = hosts.read_event(system.from_json(data.decode(errors="replace"))) if data.strip() else None
    except ValueError:
        return hosts.say(["the host's message is not a JSON object, so no rule was checked."])
    if event is None:
        return {}
    parts = tuple(word for word in arguments if word in PARTS) or PARTS
    via = next((word[6:] for word in arguments if word.startswith("--via=")), "")
    session = StoredSession(event, via or "settings", data)
    if via and not sys.flags.no_site:  # a portable command had to search for `jit`; next time it need not
        from jit_context.install.commands import record_launcher

        record_launcher()
    tree, home = _trees(event, session)
    if tree is None:
        from jit_context.hook.notices import announce_lost_tree

        return hosts.say(announce_lost_tree(session)) if session.get("root") else {}
    if event.kind == "denied":
        log.write(tree, event, engine.Verdict(), time.monotonic() - started)
        return {}
    _prepare(tree, event, session)
    verdict = engine.run(tree, event, session, home, parts)
    _note_edits_to_tree(event, session)
    if not session.is_twin:
        log.write(tree, event, verdict, time.monotonic() - started)
    return hosts.write_reply(event, verdict)


def _trees(event: "Event", session: StoredSession) -> tuple[Tree | None, Tree | None]:
    """The tree that this event is in, and the one where the session started if that is another."""
    tree = Tree.find(event.cwd)
    project = system.getenv("CLAUDE_PROJECT_DIR") if event.host == "claude" else ""
    start = session.get("root") or (project and system.absolute(project))
    home = Tree.find(start) if start and (tree is None or start != tree.root) else None
    if tree is None or (home and home.real_root == tree.real_root):
        tree, home = tree or home, None
    for one in (tree, home):
        if one:
            one.patient = False
    if tree and not session.get("root"):
        session.is_new = True
        session.set("root", (home or tree).root)
    return tree, home


def _prepare(tree: Tree, event: "Event", session: StoredSession) -> None:
    if event.forgets:
        session.forget()
    if event.name == "SessionStart":
        session.prune()
        if system.exists(tree.spare("skills")):
            from jit_context.sources.skills import keep_fresh

            keep_fresh(tree)
    edited = event.kind != "result" and session.get(f"recheck {event.agent}")
    if edited:
        session.set(f"recheck {event.agent}", "")
    if event.name == "SessionStart" or edited:
        tree.check_every_file()
    if tree.every_file or session.is_new:
        for dimension in DIMENSIONS:
            tree.table(dimension)


def _note_edits_to_tree(event: "Event", session: StoredSession) -> None:
    """The agent may be about to edit an entry that no call watches, so its next call checks them all."""
    if event.kind == "tool" and event.tool not in ("Read", "Grep", "Glob"):
        places = [event.cwd, *(str(event.input.get(key, "")) for key in ("file_path", "command"))]
        if any(
            ".claude" in place and ("jit-context" in place or "jev-" in place or ".codebase-info" in place)
            for place in places
        ):
            session.set(f"recheck {event.agent}", "1")
            session.save()
