"""A large vocabulary is built beside the other dimensions, in two processes."""

import os

import pytest

from jit_context.index.tree import Tree
from jit_context.runtime import indexer


@pytest.mark.parametrize("child_dies", [False, True])
def test_two_processes_build_what_one_does(project, monkeypatch, child_dies):
    for number in range(201):
        project.entry(f"vocabulary/topic{number}", f"keywords: topic{number}")
    project.entry("tools/make", "tool: Bash\nmatch: make\nmode: block\nfires: make")
    project.entry("paths/broken", "match: a[b")

    def build(may_fork):
        summary = indexer.build_all(Tree(str(project.root)), may_fork=may_fork).summary()
        indexes = {path: path.read_bytes() for path in project.tree.glob("*/00-index.tsv")}
        for path in indexes:
            path.unlink()
        return summary, indexes

    alone = build(may_fork=False)
    if child_dies:
        parent, survey = os.getpid(), indexer.survey
        monkeypatch.setattr(indexer, "survey", lambda *given: survey(*given) if os.getpid() == parent else os._exit(1))
    assert build(may_fork=True) == alone
    assert (alone[0]["refused"], len(alone[1])) == (1, 3)
