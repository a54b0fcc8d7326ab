"""How much do a project's entries put into one session? Usage: python -m benchmarks.backlog PROJECT"""

import itertools
import sys
from pathlib import Path

from jit_context.compiler.examples import make_event
from jit_context.engine import pipeline
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.model.hit import DELIVERED
from jit_context.model.session import Session
from jit_context.runtime import trees
from jit_context.runtime.indexer import build_all

FILES = ("src/app/page.tsx", "src/api/users.py", "src/Shop/Cart.cs", "README.md", "deploy/site.yml")
EDITS = 200


def main(project: str) -> None:
    tree, session = trees.load(Tree(project)), Session()
    build_all(tree)
    sizes, delivered = [], []
    for file in itertools.islice(itertools.cycle(FILES), EDITS):
        event = make_event({"tool": "Edit", "file": file}, project)
        assert event is not None
        verdict = pipeline.run([tree], event, session, Judge())
        session.update(verdict.session_changes)
        sizes.append(len(verdict.context.encode()))
        delivered += [hit for hit in verdict.hits if hit.outcome == DELIVERED]
    print(f"{sum(sizes):,} bytes with {sum(map(bool, sizes))} of {EDITS} edits, at most {max(sizes):,} with one")
    print(f"{len(delivered)} entries delivered, {sum(bool(hit.sections) for hit in delivered)} of them in part")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
