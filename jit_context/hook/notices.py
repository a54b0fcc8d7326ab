"""Tell the user, once per session, of each rule that is not in force or has changed."""

from jit_context import system
from jit_context.index.table import unescape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.engine import Verdict
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.model.event import Event

_MOST_NAMED = 8


def announce(tree: "Tree", event: "Event", session: "Session", verdict: "Verdict") -> None:
    for dimension, table in list(tree.tables.items()):
        if problems := table.meta.get("problems"):
            _problems(tree, dimension, f"{dimension} {problems}", event, session, verdict)
        if table.count("asks") and session.jev_mode(tree) != "enforce":
            mode = session.jev_mode(tree)
            if session.first_time(f"told {dimension} jev {mode} {table.count('asks')}"):
                state = "Jev is off" if mode == "off" else "Jev only observes"
                rules = _named(tree.listed(dimension, "asks"))
                verdict.for_user.append(f"{state}, so these rules are not in force: {rules}. Run `jit jev enforce`.")
        if table.count("waits") and session.first_time(f"told {dimension} waits {table.count('waits')}"):
            from jit_context.hosts.registered import hears_results

            if event.kind != "result" and not hears_results(tree.root, event.host):
                rules = _named(tree.listed(dimension, "waits"))
                mend = "Run `jit init" + " --host codex" * (event.host == "codex") + "` to register one."
                verdict.for_user.append(
                    f"these rules need a hook after each call, and are not in force: {rules}. {mend}"
                )
    if "tools" in tree.tables:
        verdict.for_user += _changed_guards(tree, session)


def _named(files: list[str]) -> str:
    return ", ".join(files[:_MOST_NAMED]) + f" and {len(files) - _MOST_NAMED} more" * (len(files) > _MOST_NAMED)


def _problems(tree: "Tree", dimension: str, key: str, event: "Event", session: "Session", verdict: "Verdict") -> None:
    audiences = {"user": verdict.for_user} | ({} if event.kind == "reply" else {"agent": verdict.for_agent})
    for audience, lines in audiences.items():
        if session.first_time(f"told {audience} {key}"):
            problems = tree.listed(dimension, "problem") + tree.listed(dimension, "doubt")
            new = [text for text in problems if not session.get(f"told {audience} {system.digest(text)}")]
            for text in new[:_MOST_NAMED]:
                session.set(f"told {audience} {system.digest(text)}", "1")
                lines.append(system.printable(text[:400]))
            if len(new) > _MOST_NAMED:
                lines.append(f"{len(new) - _MOST_NAMED} more are not in force. `jit rebuild` lists them.")


def _changed_guards(tree: "Tree", session: "Session") -> list[str]:
    """Each set of refusing rules is kept once, under its digest, so that a session needs to hold only that."""
    table = tree.tables["tools"]
    before, now = session.get(f"guards {tree.root}"), table.meta.get("guards", "")
    if before == now:
        return []
    session.set(f"guards {tree.root}", now)
    path = f"{system.state_folder()}/guards/{system.digest(now)}"
    try:
        system.os.utime(path)
    except OSError:
        try:
            system.replace(path, system.to_json(dict(table.rows("guard"))).encode())
        except OSError:
            pass
    return _compare(before, {row[0]: row[1] for row in table.rows("guard")}) if before else []


def _compare(before: str, now: dict[str, str]) -> list[str]:
    try:
        earlier = system.from_json(system.read_text(f"{system.state_folder()}/guards/{system.digest(before)}"))
    except ValueError:
        return ["the refusing rules have changed during this session. `jit list` shows them."]
    gone = [unescape(id) for id in earlier if id not in now]
    changed = [unescape(id) for id in earlier if now.get(id, earlier[id]) != earlier[id]]
    headings = (("no longer refuses anything", gone), ("changed during this session", changed))
    return [f"{_named(rules)} {heading}." for heading, rules in headings if rules]


def announce_lost_tree(session: "Session") -> list[str]:
    key = f"guards {session.get('root')}"
    before = session.get(key)
    if before:
        session.set(key, "")
        session.save()
    return _compare(before, {}) if before else []
