import os

import pytest

from tests.layers.shop import make_shop

NO_COMMITS = "tool: Bash\nmatch: git commit\nmode: block\nbranch: "


@pytest.fixture
def shop(home):
    return make_shop(home)


@pytest.mark.parametrize(
    ("globs", "refused", "passed"),
    [
        ("main", "main", "feature/main"),
        ("main, release/*", "release/2/hotfix", "release"),
        ("[trunk, 'v[0-9].?']", "v2.x", "vx.x"),
        ("{main,master}", "master", "mainline"),
        ("main|master", "master", "mainline"),
        ("'!agent/*'", "fix", "agent/fix"),
    ],
)
def test_globs_name_branches(shop, globs, refused, passed):
    shop.entry("tools/rule", NO_COMMITS + globs)
    verdicts = []
    for branch in (refused, passed):
        (shop.root / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n")
        verdicts.append(shop.verdict("git commit -m x"))
    assert verdicts == ["deny", "none"]


def test_each_command_is_on_the_branch_of_its_own_checkout(shop):
    shop.entry("tools/rule", NO_COMMITS + "main")
    shop.git("worktree", "add", "-q", "-b", "fix", "../fix")
    shop.git("pack-refs", "--all")
    expected = {
        "git commit": "deny",
        "cd src && git commit": "deny",
        "git -C ../fix commit": "none",
        "cd ../fix && git commit": "none",
        "(cd ../fix) && git commit": "deny",
        "git checkout -b tax && git commit": "none",
        "git checkout docs && git commit": "none",
        "git checkout src && git commit": "deny",
        "cd ../fix && git switch main && git commit": "deny",
        "git -C ../fix switch -c tax && git commit": "deny",
        "cd / && git commit": "none",
    }
    assert {command: shop.verdict(command) for command in expected} == expected


def test_a_detached_head_is_called_head_and_git_is_not_started(shop):
    shop.entry("tools/main", NO_COMMITS + "main")
    shop.entry("tools/detached", "tool: Bash\nmatch: git commit\nmode: ask\nbranch: HEAD")
    assert shop.bash("git commit", env={"PATH": "/nowhere"}).decision == "deny"
    shop.git("checkout", "-q", "--detach")
    assert shop.bash("git commit").decision == "ask"


def test_edits_and_knowledge_know_the_branch_too(shop):
    shop.entry("tools/rule", "tool: Edit|Write\nbranch: main\nmode: block")
    shop.entry("vocabulary/release", "keywords: changelog\nbranch: docs")
    assert shop.edit("src/cart.py").decision == "deny"
    assert shop.verdict("ls > /tmp/list") == "none"
    assert shop.prompt("the changelog").context == ""
    shop.git("checkout", "-q", "docs")
    assert shop.edit("src/cart.py").decision is None
    assert "RELEASE" in shop.prompt("the changelog").context


def test_a_rule_holds_where_git_cannot_name_the_branch(shop):
    shop.entry("tools/rule", NO_COMMITS + "main")
    (shop.root / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")
    reply = shop.bash("git commit")
    assert reply.decision == "deny" and "did not name the branch" in reply.message


def test_the_branch_of_a_reftable_is_asked_of_git(shop, tmp_path):
    shop.entry("tools/rule", NO_COMMITS + "main")
    (shop.root / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")
    # Not every git can make a reftable, so a script answers for one.
    shop.write(tmp_path / "bin/git", '#!/bin/sh\ncase "$*" in *--show-current) echo "$BRANCH";; esac\n').chmod(0o755)
    path = f"{tmp_path}/bin:{os.environ['PATH']}"
    decisions = [shop.bash("git commit", env={"PATH": path, "BRANCH": name}).decision for name in ("main", "fix")]
    assert decisions == ["deny", None]


def test_examples_pass_on_whichever_branch_is_checked_out(shop):
    shop.entry("tools/rule", NO_COMMITS + "release\nfires: git commit\nquiet: git switch -c fix && git commit")
    assert "fails" not in shop.jit("check")


def test_a_regex_is_no_branch(shop):
    shop.entry("tools/rule", NO_COMMITS + "~^main$")
    assert "cannot be a branch" in shop.jit("rebuild", status=1)
