"""Whatever changes on disk, the indexes that a helper keeps are as fresh as those that a new process opens."""

import os
import shutil

import pytest

from jit_context.hook.warm import kept_indexes
from jit_context.index import places
from jit_context.model.entry import DIMENSIONS

TREE = ".claude/jit-context"
RULE = f"{TREE}/tools/00-manual/no-force.md"
NOTE = f"{TREE}/vocabulary/00-manual/billing.md"


def append(path):
    with open(path, "a") as file:
        file.write("More.\n")


def write(path):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    append(path)


def swap_for_a_copy(path):
    os.rename(path, f"{path}.old")
    shutil.copytree(f"{path}.old", path, symlinks=True)


def edit_through_a_new_link(path):
    os.link(path, "new-link")
    append("new-link")


CHANGES = [
    (append, RULE),
    (append, NOTE),
    (os.unlink, RULE),
    (os.utime, NOTE),
    (edit_through_a_new_link, RULE),
    (write, f"{TREE}/tools/00-manual/deep/er/new.md"),
    (write, f"{TREE}/tools/10-new/new.md"),
    (write, f"{TREE}/replies/00-manual/new.md"),
    (write, f"{TREE}/config.env"),
    (write, f"{TREE}/stray.md"),
    (write, ".claude/jev-rules/new.md"),
    (append, "elsewhere/symlinked.md"),
    (append, "elsewhere/hard-linked.md"),
    (append, "elsewhere/layer/inside.md"),
    (append, "docs/guides/source.md"),
    (append, f"{TREE}/tools/00-index.tsv"),
    (swap_for_a_copy, "docs"),
    (swap_for_a_copy, "elsewhere"),
    (swap_for_a_copy, f"{TREE}/tools"),
    (swap_for_a_copy, ".claude"),
    (swap_for_a_copy, "../shop"),
    (shutil.rmtree, TREE),
]


@pytest.fixture
def shop(project, monkeypatch):
    monkeypatch.chdir(project.root)
    monkeypatch.setattr(kept_indexes.background, "start", lambda *_, **__: None)  # so what is stale stays so
    for name in ("symlinked.md", "hard-linked.md", "layer/inside.md"):
        project.write(f"elsewhere/{name}", "---\nkeywords: refund\n---\nAsk first.\n")
    (project.tree / "vocabulary/00-manual/symlinked.md").symlink_to(project.root / "elsewhere/symlinked.md")
    (project.tree / "vocabulary/00-manual/hard-linked.md").hardlink_to(project.root / "elsewhere/hard-linked.md")
    (project.tree / "vocabulary/10-linked").symlink_to(project.root / "elsewhere/layer")
    project.write("docs/guides/source.md", "Round once.\n")
    project.entry("paths/guide", "globs: src/\nsource: docs/guides/source.md", "")
    project.evaluate("UserPromptSubmit", prompt="billing")
    return project


def freshness(open_index, project):
    return [open_index(str(project.root), name, every)[1] for name in DIMENSIONS for every in (False, True)]


@pytest.mark.parametrize(("change", "path"), CHANGES, ids=lambda value: getattr(value, "__name__", value))
def test_a_change_is_seen_at_once(shop, change, path):
    kept = kept_indexes.KeptIndexes()
    assert all(freshness(kept.open, shop))
    change(path)
    assert freshness(kept.open, shop) == freshness(places.read_index, shop)
    assert not all(freshness(kept.open, shop))


def test_a_change_is_seen_where_no_watch_can_be_had(shop, monkeypatch):
    monkeypatch.setattr(kept_indexes.Watcher, "watch", lambda *_: False)
    kept = kept_indexes.KeptIndexes()
    assert all(freshness(kept.open, shop))
    append(RULE)
    assert not kept.open(str(shop.root), "tools", False)[1]


def test_while_nothing_changes_an_index_is_read_once(shop):
    if not kept_indexes.Watcher().can_watch(str(shop.root)):
        pytest.skip("this disk cannot be watched")
    kept = kept_indexes.KeptIndexes()
    table, _ = kept.open(str(shop.root), "tools", False)
    shop.bash("git push --force")  # which writes to the tree's log
    kept.open(str(shop.root), "tools", False)
    assert kept.open(str(shop.root), "tools", False) == (table, True)
