import os
import shutil

import pytest

RULE = "---\ntool: Bash\nmatch: git push --force\nmode: block\n---\nNo.\n"


@pytest.mark.parametrize("link", ["tools/60-team/git/force.md", "tools/60-team/git", "tools/60-team", "tools"])
def test_a_link_into_a_missing_submodule_is_announced_and_in_force_once_it_arrives(project, link):
    (project.root / "shared").mkdir()
    path = project.tree / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(project.root / "shared" / link, path.parent))
    before = project.bash("git push --force")
    assert before.decision is None and f"{link}:1: " in before.message and "submodule" in before.message
    assert "submodule" in project.jit("rebuild", status=1)
    project.write("shared/tools/60-team/git/force.md", RULE)
    after = project.bash("git push --force")
    assert (after.decision, after.message.count("submodule")) == ("deny", 0)
    project.jit("rebuild")


@pytest.mark.parametrize("link", [".claude/jit-context", ".claude"])
def test_so_is_a_whole_tree(project, link):
    (project.root / "shared").mkdir()
    shutil.rmtree(project.root / link)
    (project.root / link).symlink_to(project.root / "shared" / link)
    assert f"{link}:1: It is a symlink to something that is not there" in project.bash("git push --force").message
    assert "submodule" in project.jit("doctor", status=1)
    assert list((project.root / "shared").iterdir()) == []  # or git could not check the submodule out
    project.write("shared/.claude/jit-context/tools/00-manual/force.md", RULE)
    assert project.bash("git push --force").decision == "deny"
