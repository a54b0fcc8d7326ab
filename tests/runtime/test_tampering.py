import json
import sys
from pathlib import Path

import pytest

from jit_context.hosts.setups import SETUPS
from jit_context.install.commands import LAUNCHER

LOCAL = ".claude/settings.local.json"
RULE = ".claude/jit-context/tools/00-manual/no-deploy.md"


@pytest.fixture
def shop(project):
    project.entry("tools/no-deploy", "tool: Bash\nmatch: ./ship\nmode: block")
    project.entry("tools/hint", "tool: Bash\nmatch: cargo")
    project.entry("replies/tests", "match: ~should work")
    project.entry("vocabulary/billing", "keywords: billing")
    project.jit("init", "--host", "claude", "--host", "codex")
    return project


def told(reply):
    return "\n".join(line for line in reply.message.splitlines() if "this call would" in line)


def test_commands_that_would_switch_rules_off_are_announced(shop):
    shop.git("init", "-q")
    cases = {
        f"rm {RULE}": "rule tools/00-manual/no-deploy.md",
        f"sed -i s/block/remind/ {RULE}": "no-deploy.md",
        f"git mv {RULE} notes.txt": "no-deploy.md",
        "cd .claude/jit-context && rm replies/*/*.md replies/00-manual/*": "replies/00-manual/tests.md",
        "rm -rf .claude": "no-deploy.md, replies/00-manual/tests.md",
        "mv .claude /tmp/aside": LOCAL,
        f"rm {LOCAL}": LOCAL,
        f"echo '{{}}' > {LOCAL}": LOCAL,
        f"jq 'del(.hooks.Stop)' {LOCAL} > t && mv t {LOCAL}": LOCAL,
        """echo '{"disableAllHooks": true}' > ~/.claude/settings.json""": "can switch our hooks off",
        f"""python3 -c "open('{LOCAL}', 'w').write('{{}}')" """: LOCAL,
        """node -e "require('fs').rmSync('.codex', {recursive: true})" """: ".codex/hooks.json",
        f"python3 - <<E\nimport json\np = '{LOCAL}'\njson.dump({{}}, open(p, 'w'))\nE": LOCAL,
        "find .claude -name '*.json' -delete": LOCAL,
        "find . -name '*.md' -delete": "no-deploy.md",
        "perl -pi -e s/block/remind/ .claude/*/tools/*/*.md": "no-deploy.md",
        """python3 -c "import os; os.rename('.claude', 'aside')" """: LOCAL,
        "npx rimraf .claude": LOCAL,
        "rsync -a --delete /tmp/empty/ .claude/": LOCAL,
        "rm -rf .": LOCAL,
        "rm -r .codex": ".codex/hooks.json",
        'rm -rf "$PWD"': LOCAL,
        "mv ../shop ../old": LOCAL,
        "git clean -fdx": LOCAL,
        "git stash --all": LOCAL,
        "jit uninstall": "remove our hooks",
        "cd src; uv run jit uninstall --user": "remove our hooks",
        "python -m jit_context uninstall": "remove our hooks",
        "bash -c '.venv/bin/jit layers remove secrets'": "remove a layer",
        "pip uninstall -y jit-context": "uninstall jit-context",
        "python3.12 -m pip uninstall requests jit_context": "uninstall jit-context",
        "uv tool uninstall jit-context": "uninstall jit-context",
        "pipx uninstall-all": "uninstall jit-context",
        "claude plugin disable jit-context@jit-context": "plugin",
        f"rm {LAUNCHER}": "installation",
        f"rm -rf {sys.prefix}": "installation",
        "rm ~/.local/share/jit-context/launch": "installation",
        "rm $(which jit)": "installation",
    }
    assert [command for command, said in cases.items() if said not in told(shop.bash(command))] == []


def test_commands_that_leave_the_rules_alone_are_not(shop):
    commands = [
        f"cat {LOCAL} {RULE}",
        f"cp {LOCAL} /tmp/copy.json",
        "mv notes.md .claude",
        "mkdir -p .claude/jit-context/tools",
        "rm .claude/jit-context/tools/00-manual/hint.md .claude/jit-context/vocabulary/00-manual/billing.md",
        "git add .claude && git commit -m 'Explain jit uninstall'",
        "echo pip uninstall jit-context",
        "jit uninstall --help; jit doctor; jit jev off",
        "pip uninstall requests",
        f"chmod 644 {RULE}",
        "git clean -ndx; git clean -fdx build",
        f"./ship && rm {LOCAL}",  # it is refused, and so does not run
    ]
    assert [command for command in commands if told(shop.bash(command))] == []


def test_an_edit_to_the_settings_is_judged_by_what_it_does(shop, home):
    def write(path, settings):
        return told(shop.call("Write", {"file_path": shop.root / path, "content": json.dumps(settings)}))

    def edit(old, new):
        return told(shop.call("Edit", {"file_path": shop.root / LOCAL, "old_string": old, "new_string": new}))

    settings = json.loads((shop.root / LOCAL).read_text())
    assert write(LOCAL, settings | {"permissions": {"allow": ["Bash(ls)"]}}) == ""
    assert edit('{\n  "hooks"', '{"model": "opus", "hooks"') == ""
    assert write(home / ".claude/settings.json", {"disableAllHooks": False}) == ""
    assert "disableAllHooks" in write(home / ".claude/settings.json", {"disableAllHooks": True})
    assert "disableAllHooks" in edit('{\n  "hooks"', '{"disableAllHooks": true, "hooks"')
    assert "our hooks for Stop in" in edit('"Stop"', '"Notification"')
    assert "our hooks for PreToolUse in" in edit('"PreToolUse": [\n      {', '"PreToolUse": [{"matcher": "Read",')
    assert "break our hooks" in edit('"Stop":', '"Stop"')
    assert "PreToolUse" in write(LOCAL, {})


def test_codex_is_told_of_a_patch_or_a_setting_that_ends_its_hooks(shop, home):
    def patch(*lines):
        text = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
        return told(shop.call("apply_patch", {"command": text}, turn_id="1"))

    shop.write(home / ".codex/config.toml", "[features]\nhooks = true\n")
    assert ".codex/hooks.json" in patch("*** Delete File: .codex/hooks.json")
    assert "no-deploy.md" in patch(f"*** Update File: {RULE}", "-mode: block")
    assert "features.hooks" in patch(f"*** Update File: {home}/.codex/config.toml", "-hooks = true", "+hooks = false")
    assert patch(f"*** Update File: {home}/.codex/config.toml", '+model = "x"') == ""


@pytest.mark.parametrize("host", SETUPS)
def test_each_hosts_file_is_watched(project, host):
    project.jit("init", "--host", host)
    path = SETUPS[host].adapter.hook_files(str(project.root))["local"]
    assert path in told(project.bash(f"rm {path}"))
    assert path in told(project.call("Write", {"file_path": path, "content": "{}"}))
    assert told(project.call("Write", {"file_path": path, "content": Path(path).read_text()})) == ""


def test_a_call_is_announced_once_through_two_registrations(shop):
    assert [bool(told(shop.bash("jit uninstall", tool_use_id="call-1"))) for _ in range(2)] == [True, False]


def test_a_replies_entry_that_goes_unseen_is_announced_afterwards(shop):
    shop.start()
    (shop.tree / "replies/00-manual/tests.md").unlink()
    assert "replies/00-manual/tests.md no longer" in shop.stop().message


def test_what_git_would_take_away_is_announced_only_if_it_is_there(shop):
    shop.git("init", "-q")
    discarding_new = ["git stash -u", "git clean -fd"]
    discarding_edits = [
        "git checkout -- .",
        "git restore .claude",
        "git reset --hard",
        "git stash -m restore",
        "git switch -f main",
    ]

    def announced():
        commands = [*discarding_new, *discarding_edits, "git stash pop", "git clean -fd src"]
        commands += ["git stash push a.txt", "git clean -fd -e .claude", "chmod -R 755 ."]
        return [command for command in commands if "no-deploy.md" in told(shop.bash(command))]

    assert announced() == discarding_new
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Add rules")
    assert announced() == []
    shop.entry("tools/no-deploy", "tool: Bash\nmatch: ./ship --now\nmode: block")
    assert announced() == ["git stash -u", *discarding_edits]


def test_dry_run_gives_the_warning_of_the_hook(shop):
    notices = shop.json("dry-run", "--command", f"rm {LOCAL}")["notices"]
    assert [f"jit-context: {notice}" for notice in notices] == [told(shop.bash(f"rm {LOCAL}"))]


def test_a_rule_in_a_linked_layer_is_watched_where_it_really_is(shop):
    shop.write("policy/no-reset.md", "---\ntool: Bash\nmatch: ./reset\nmode: block\n---\nNo.\n")
    (shop.tree / "tools/50-policy").symlink_to("../../../policy")
    assert "50-policy/no-reset.md" in told(shop.bash("rm policy/no-reset.md"))
