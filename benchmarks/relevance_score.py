"""How well entries are picked, on the model-labelled prompts in `relevance/`. Nothing is sent."""

import json
import os
import tempfile
from pathlib import Path

from benchmarks import corpus
from jit_context.compiler.scenes import make_event
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.judge.jev.confirm import JevJudge
from jit_context.judge.judge import Judge
from jit_context.model.session import Session
from jit_context.runtime import trees
from jit_context.sources.draft import render

SESSION_LENGTH = 10


def read_lines(name):
    return [json.loads(line) for line in (corpus.HERE / "relevance" / name).read_text("utf-8").splitlines()]


def write_tree(root, judged=False, distractors=0):
    """With `judged`, no entry has keywords. Each distractor's description mixes those of two real entries."""
    folder = Path(root, ".claude/jit-context/vocabulary/00-manual")
    folder.mkdir(parents=True)
    entries = read_lines("entries.jsonl")
    for entry in entries:
        fields = {
            "title": entry["title"],
            "description": entry["description"],
            "keywords": [] if judged else entry["keywords"],
        }
        (folder / f"{entry['name']}.md").write_text(render(fields, entry["body"]), "utf-8")
    for number in range(distractors):
        one, other = (
            entries[place % len(entries)]["description"].split() for place in (number, number // len(entries))
        )
        words = [*one[number % 5 :: 5], corpus.name_of(number), *other[number % 4 :: 4]]
        (folder / f"z-{number}.md").write_text(render({"description": " ".join(words)}, "Filler."), "utf-8")
    return trees.load(Tree(Path(root).as_posix()))


def prompt_of(case, tree):
    return make_event({"prompt": case["prompt"]}, tree.root)


def name(hit):
    return hit.entry.file.rpartition("/")[2][:-3]


def share(part, whole):
    return f"{part / whole:.0%} ({part:,} of {whole:,})" if whole else "none"


def precision_and_recall(tree, jev="off"):
    judge = Judge() if jev == "off" else JevJudge()
    right = given = wanted = 0
    for case in read_lines("prompts.jsonl"):
        verdict = pipeline.run([tree], prompt_of(case, tree), Session(), judge)
        if verdict.jev.get("error"):
            raise SystemExit(f"Stopped, because a failure would distort the figures. {verdict.for_user[0]}")
        delivered = {name(hit) for hit in verdict.hits if hit.outcome == "delivered"}
        right, given, wanted = (
            right + len(delivered & set(case["relevant"])),
            given + len(delivered),
            wanted + len(case["relevant"]),
        )
    return f"precision {share(right, given)}, recall {share(right, wanted)}"


def candidates(tree, case):
    """What Jev would be asked about, or what is delivered without asking."""
    return pipeline.match([tree], prompt_of(case, tree), Session(), JevJudge()).hits


def reach(tree):
    cases = read_lines("prompts.jsonl")
    found = sum(len(set(map(name, candidates(tree, case))) & set(case["relevant"])) for case in cases)
    return share(found, sum(len(case["relevant"]) for case in cases))


def context_used(tree):
    cases = read_lines("prompts.jsonl")
    used = 0
    for start in range(0, len(cases), SESSION_LENGTH):
        session = Session()
        for case in cases[start : start + SESSION_LENGTH]:
            verdict = pipeline.run([tree], prompt_of(case, tree), session, Judge())
            session.update(verdict.session_changes)
            used += len(verdict.context.encode())
    everything = sum(len(f"{entry['title']}\n{entry['body']}\n".encode()) for entry in read_lines("entries.jsonl"))
    return share(used * SESSION_LENGTH // len(cases), everything)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        tree = write_tree(f"{scratch}/shop")
        asked = [[hit for hit in candidates(tree, case) if hit.in_doubt] for case in read_lines("prompts.jsonl")]
        print("Jev off:", precision_and_recall(tree))
        print("Relevant entries that are sure hits or are put to Jev:", reach(tree))
        print("Prompts that need a request:", share(sum(map(bool, asked)), len(asked)))
        ambiguous = sum(any(not hit.entry.judged for hit in hits) for hits in asked)
        print("The same without the judged entries:", share(ambiguous, len(asked)))
        print(f"Bytes in a session of {SESSION_LENGTH} prompts, against loading everything:", context_used(tree))
        for size in (1000, 10_000):
            crowded = write_tree(f"{scratch}/{size}", judged=True, distractors=size - 60)
            print(f"Shortlist recall among {size:,} judged entries:", reach(crowded))


if __name__ == "__main__":
    main()
