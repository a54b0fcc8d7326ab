"""The one pipeline: match, confirm, decide. Hooks, `dry-run`, `replay` and the Python API all run it."""

from jit_context.match.triggers import PARTS, match, track_edits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.hook.session import Session
    from jit_context.index.tree import Tree
    from jit_context.match.call import Call
    from jit_context.model.event import Event
    from jit_context.model.hit import Hit

_MOST_FILES_CHECKED = 32


class Verdict:
    decision = ""  # "deny", "ask", "send back", or none
    reason = ""
    context = ""
    call: "Call | None" = None
    jev: dict[str, object] = {}  # what the request cost, or why it failed

    def __init__(self) -> None:
        self.hits: list[Hit] = []
        self.for_user: list[str] = []
        self.for_agent: list[str] = []


def run(
    tree: "Tree", event: "Event", session: "Session", home: "Tree | None" = None, parts: tuple[str, ...] = PARTS
) -> Verdict:
    """`home` is the tree where the session started, if that is another: its refusing rules stay in force."""
    verdict = Verdict()
    verdict.hits = _match(tree, event, session, parts, verdict)
    if tree.outdated and not tree.every_file:
        tree.check_every_file()
        verdict.hits = _match(tree, event, session, parts, verdict)
    if home and verdict.call and event.kind == "tool" and "tool" in parts:
        verdict.hits += _home_rules(home, event, session, verdict.hits)
    if verdict.hits and not session.claim():
        verdict.hits = []
    if event.kind == "result" and verdict.call and "tool" in parts:
        track_edits(verdict.call, session)
    if any(hit.in_doubt for hit in verdict.hits):
        from jit_context.judge.jev.confirm import confirm

        confirm(tree, event, session, verdict)
    session.lock()
    session.announce(tree, event, verdict)
    if verdict.hits or verdict.for_agent:
        from jit_context.decide import decide

        _hold_delivered(verdict.hits, session)  # again, because a parallel hook may have been first
        decide(verdict, event, tree.left_out)
        session.remember(verdict.hits)
    session.save()
    for one in (tree, home) if home else (tree,):
        verdict.for_user += dict.fromkeys(one.notices)
        one.notices, one.left_out = [], 0
    return verdict


def _match(tree: "Tree", event: "Event", session: "Session", parts: tuple[str, ...], verdict: Verdict) -> "list[Hit]":
    if event.kind in ("tool", "result"):
        from jit_context.match.call import Call

        verdict.call = Call(tree, event)
    hits = match(tree, event, session, verdict.call, parts)
    if not tree.every_file:
        for hit in [hit for hit in hits if not hit.entry.judged][:_MOST_FILES_CHECKED]:
            hit.body()  # which notices a change that the watched paths did not show
    _hold_delivered(hits, session)
    return hits


def _home_rules(home: "Tree", event: "Event", session: "Session", own: "list[Hit]") -> "list[Hit]":
    from jit_context.match.call import Call
    from jit_context.match.tools import match_rules

    same = {(hit.entry.id, hit.entry.digest) for hit in own}
    hits = [hit for hit in match_rules(Call(home, event), session) if hit.action != "remind"]
    hits = [hit for hit in hits if (hit.entry.id, hit.entry.digest) not in same]
    _hold_delivered(hits, session)
    return hits


def _hold_delivered(hits: "list[Hit]", session: "Session") -> None:
    for hit in hits:
        if hit.entry.once and not (hit.held or hit.violation) and session.seen(hit.tree, hit.entry.id):
            hit.held = "already delivered"
