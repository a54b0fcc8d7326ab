"""What `jit doctor` and the notices say of a host, held against what the host does."""

import json

import pytest

pytestmark = pytest.mark.host
SHOW_NOTICES = ("--output-format", "stream-json", "--verbose")


def test_a_worktree_gets_no_false_alarm_and_a_teammate_without_hooks_a_true_one(shop, claude, tmp_path):
    claude.init()
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    side = tmp_path / "side"
    shop.git("worktree", "add", "-q", side)
    run = claude.ask("go", [claude.shell("touch refused")], *SHOW_NOTICES, cwd=side)
    assert "NO-MARKERS" in run.last() and "not in force" not in run.output
    report = claude.run(["jit", "doctor"], cwd=side).output
    warnings = [line for line in report.splitlines() if line.startswith(("warning", "error"))]
    # The other hosts are on the PATH here, and have no hooks.
    assert "refused a test command" in report and all("This machine has signs of" in line for line in warnings)
    shop.jit("uninstall")
    assert "not in force for you" in claude.ask("go", [], *SHOW_NOTICES, cwd=side).output


def test_doctor_and_claude_code_agree_that_a_package_subfolder_has_no_hooks(shop, claude):
    start = shop.write("pkg/src/a.py").parent
    claude.init("--base", shop.root / "pkg")
    shop.tree.joinpath("tools/00-manual/no-marker.md").rename(
        shop.root / "pkg/.claude/jit-context/tools/00-manual/no-marker.md"
    )
    for folder, is_in_force in ((start.parent, True), (start, False)):
        claude.ask("go", [claude.shell("touch refused")], cwd=folder)
        assert (folder / "refused").exists() != is_in_force
        claude.run(["jit", "doctor"], cwd=folder, status=0 if is_in_force else 1)


def test_doctor_and_claude_code_agree_on_managed_settings(shop, claude, tmp_path):
    claude.init()
    shop.write(tmp_path / "etc/claude-code/managed-settings.json", json.dumps({"allowManagedHooksOnly": True}))
    with_own_etc = ["sh", "-c", 'mount --bind "$0" /etc && exec "$@"', tmp_path / "etc"]  # the rig's mounts are private
    claude.run([*with_own_etc, *claude.command("go", [])], [claude.shell("touch refused")])
    assert (shop.root / "refused").exists()
    assert "allowManagedHooksOnly" in claude.run([*with_own_etc, "jit", "doctor"], status=1).output


def test_the_user_sees_the_notice_of_a_call_that_removes_the_hooks(shop, claude):
    claude.init()
    run = claude.ask("go", [claude.shell("jit uninstall")], *SHOW_NOTICES)
    assert not (shop.root / ".claude/settings.local.json").exists()
    assert "this call would remove our hooks" in run.output


def test_the_registration_covers_a_skills_inline_command(shop, claude):
    claude.init()
    for name in ("allowed", "refused"):
        skill = f"---\ndescription: Mark\nallowed-tools: Bash\n---\nMarked: !`touch {name}`\n"
        shop.write(f".claude/skills/{name}/SKILL.md", skill)
        claude.ask(f"/{name}")
    assert ((shop.root / "allowed").exists(), (shop.root / "refused").exists()) == (True, False)
