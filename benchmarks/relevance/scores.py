"""Put a collection's prompts through the engine, each in a new session, and count."""

from collections import Counter

from jit_context.compiler.examples import make_event
from jit_context.engine import pipeline
from jit_context.judge.jev.confirm import JevJudge
from jit_context.judge.judge import Judge
from jit_context.model.hit import HELD, SUGGESTED
from jit_context.model.session import Session

SESSION_LENGTH = 10


def _name(hit):
    return hit.entry.file.rpartition("/")[2].removesuffix(".md")


def _event(tree, case):
    return make_event({"prompt": case["prompt"]}, tree.root)


def count(tree, cases, judge):
    """A pick is an entry that fires, whether or not it is short enough to be delivered whole."""
    counts = Counter()
    for case in cases:
        verdict = pipeline.run([tree], _event(tree, case), Session(), judge)
        failures = [*verdict.for_user, *judge.notices.take(Session())]
        if failures:
            raise SystemExit(f"Stopped, because a failure would distort the figures. {failures[0]}")
        wanted = set(case["relevant"])
        shown = {_name(hit) for hit in verdict.hits if hit.outcome != HELD}
        picked = {_name(hit) for hit in verdict.hits if hit.outcome not in (HELD, SUGGESTED)}
        counts.update(
            prompts=1,
            wanted=len(wanted),
            picks=len(picked),
            right_picks=len(picked & wanted),
            right_shown=len(shown & wanted),
            with_pick=int(bool(picked)),
            with_line=int(bool(shown)),
        )
    return counts


def share(part, whole):
    return f"{part / whole:.1%}" if whole else "none"


def own_figures(counts):
    """Precision, recall, F1, and the share of wanted entries that are picked or suggested."""
    f1 = 2 * counts["right_picks"] / max(1, counts["picks"] + counts["wanted"])
    return [
        share(counts["right_picks"], counts["picks"]),
        share(counts["right_picks"], counts["wanted"]),
        f"{f1:.3f}",
        share(counts["right_shown"], counts["wanted"]),
    ]


def stray_figures(counts):
    return f"{share(counts['with_pick'], counts['prompts'])} / {share(counts['with_line'], counts['prompts'])}"


def shortlist_recall(tree, cases):
    """The share of wanted entries that are delivered without Jev, or are put to it. Nothing is sent."""
    found = 0
    for case in cases:
        hits = pipeline.match([tree], _event(tree, case), Session(), JevJudge()).hits
        found += len({_name(hit) for hit in hits if not hit.only_suggested} & set(case["relevant"]))
    return share(found, sum(len(case["relevant"]) for case in cases))


def context_used(tree, collection):
    """The bytes added in a session of ten prompts, against loading every entry."""
    used = 0
    for start in range(0, len(collection.prompts), SESSION_LENGTH):
        session = Session()
        for case in collection.prompts[start : start + SESSION_LENGTH]:
            verdict = pipeline.run([tree], _event(tree, case), session, Judge())
            session.update(verdict.session_changes)
            used += len(verdict.context.encode())
    everything = sum(len(f"{entry.get('title', '')}\n{entry['body']}\n".encode()) for entry in collection.entries)
    return share(used * SESSION_LENGTH / len(collection.prompts), everything)
