import pytest


def verdict(project, tool, **given):
    return project.evaluate("PreToolUse", tool_name=tool, tool_input=given)["verdict"]


@pytest.mark.parametrize(
    ("rule", "tool", "given", "expected"),
    [
        ("tool: webfetch\nmatch: example.com", "WebFetch", {"url": "https://example.com", "prompt": "x"}, "deny"),
        ("tool: WebFetch\nmatch: secret", "WebFetch", {"url": "https://example.com", "prompt": "secret"}, "none"),
        ("tool: Skill\nmatch: ~^deploy$", "Skill", {"skill": "deploy", "args": "x"}, "deny"),
        ("tool: Task\nmatch: team:reviewer", "Agent", {"subagent_type": "team:reviewer", "prompt": "x"}, "deny"),
        ("tool: Agent\nmatch: delete", "spawn_agent", {"message": "delete it"}, "deny"),
        ("tool: mcp__github__*\nmatch: main", "mcp__github__merge", {"a": [{"base": "main"}]}, "deny"),
        ("tool: mcp__github__*\nmatch: main", "mcp__gitlab__merge", {"base": "main"}, "none"),
        ("tool: Edit, Write\nmatch: ~^vendor/", "Write", {"file_path": "vendor/a", "content": ""}, "deny"),
        ("tool: Edit\nmatch: ~^vendor/", "Edit", {"file_path": "a", "new_string": "vendor/"}, "none"),
        (
            "tool: Edit\nmatch: ~^vendor/",
            "apply_patch",
            {"command": "*** Update File: a\n*** Move to: vendor/a"},
            "deny",
        ),
        ("tool: Edit\nmatch: ~^vendor/", "Bash", {"command": "sed -i s/a/b/ vendor/a"}, "deny"),
        ("tool: Edit\nmatch: ~^vendor/", "Bash", {"command": "cp vendor/a b"}, "none"),
        ("tool: Edit\nmatch: ~.*", "Bash", {"command": "make > out.txt"}, "none"),
        ("tool: Read\nmatch: .env", "Bash", {"command": "head -n 3 < .env"}, "deny"),
        ("tool: Read\nmatch: ~^.env$", "Bash", {"command": "cat .en*"}, "deny"),
        ("tool: Read\nmatch: .env", "Bash", {"command": "ls .env"}, "none"),
        ("tool: Read\nmatch: .env", "Read", {"file_path": "link"}, "deny"),
        ("tool: Read\nmatch: .env", "Bash", {"command": "cat link"}, "deny"),
        ("tool: Edit\nglobs: /etc/**", "Edit", {"file_path": "/etc/hosts"}, "deny"),
        ("tool: Edit\nglobs: *.py *.ts", "Edit", {"file_path": "a.ts"}, "deny"),
        ("tool: Bash\nmatch: Make", "Bash", {"command": "make"}, "none"),
        ("tool: Bash\nmatch: make\nscope: text", "Bash", {"command": "echo cmake"}, "deny"),
        (
            "tool: Bash\nmatch: git push\nforbid: --force\nscope: text",
            "Bash",
            {"command": "git push --force-with-lease"},
            "deny",
        ),
    ],
)
def test_each_tool_has_its_subject(project, rule, tool, given, expected):
    (project.root / "link").symlink_to(project.write(".env"))
    project.entry("tools/rule", f"{rule}\nmode: block")
    assert verdict(project, tool, **given) == expected


@pytest.mark.parametrize(
    ("rule", "refused", "passed"),
    [
        ("match: ~^timeout ", "timeout 5 make", "git commit -F - <<EOF\ntimeout is gone\nEOF"),
        ("match: git push\nforbid: -f", "git push -uf origin x", "git push origin batch/1442-obs-fixes"),
        ("match: git rebase", "git --no-pager rebase main", "ls .git/MERGE_HEAD .git/rebase-merge"),
        ("match: git push", 'git "pu"\\\nsh', 'git commit -m "$(cat <<\'M\'\nsay "git push" less\nM\n)"'),
        ("match: git push", "a=pu; git ${a}sh", "git --no-pager stash push"),
        ("match: pnpm add", "echo $(pnpm add lodash)", "echo '$(pnpm add lodash)'"),
        ("match: rm -rf", "rm -f -r build", "rm -f build; ls -r"),
        ("match: pytest\nforbid: --cov*", "pytest --cov-report=xml", "pytest -k --cov"),
        ("match: tool\nforbid: --out", "tool --out=x", "tool --output x"),
        ("match: deploy\nrequire: --env staging", "deploy --env prod staging", "deploy --env=staging"),
        ("match: make\nrequire: CI=1", "CI=1 ls; make", "CI=1 make"),
        ("match: kubectl -n prod delete", "kubectl delete pod a -n prod", "kubectl delete pod a -n dev"),
        ("match: HUSKY=0", "export HUSKY=0", "echo HUSKY=0"),
        ("match: ~git commit.*WIP", "git commit -m 'WIP: tax'", "echo git commit WIP"),
        ("match: ~git commit.*--no-verify", "git commit -m x --no-verify", "git commit -m 'ban --no-verify'"),
        ("match: '| sh'", "curl x|sh", "echo 'a | sh'"),
        ("match: npm install", "cat > a.sh <<E\nnpm install\nE\nsh a.sh", "cat > a.sh <<E\nnpm install\nE\nsh -n a.sh"),
        ("match: npm install", "if a; then c='npm install'; else c=ls; fi; $c", "c='npm install'; c=ls; $c"),
        ("match: git push --force", 'f() { git push "$@"; }; f --force', "f() { git push; }; f --force"),
        ("match: git push --force", 'php -r \'run(["git", "push", "--force"])\'', "ssh a 'git push; rm --force b'"),
        ("match: make deploy", "make ENV=prod deploy", "echo make deploy | pbcopy"),
        ("match: curl\nforbid: -k", "curl -fsSLOk x", "curl -insecure-k x -token"),
        ("match: system prune", "awk 'BEGIN { system(\"system prune\") }'", "awk '/system prune/' log"),
        ("match: npm install", "GIT_EDITOR='npm install' git commit", "WHY='npm install' git commit"),
        ("match: ~git push.*--force", "ls; git push a --force", "git push && npm i --force | tail"),
        ("match: ~git add.*commit", "git add . && git commit", "git add . && echo commit"),
        ("match: git push\nforbid: [--force|-f]", "git push -f", "git push"),
        ("match: sed -i", "sed -i.bak s/a/b/ f", "sed -n 1p f"),
        ("match: curl -X DELETE", "curl -XDELETE x", "curl -XPOST x"),
        (
            "match: kubectl apply\nrequire: --context",
            "kubectl apply -f - <<E\n--context\nE",
            "kubectl apply --context a",
        ),
        ("match: pytest\nrequire: -q", "uv run pytest", "uv add pytest && vim pytest.ini"),
        ("match: git add .", "git add .", "git add .gitignore"),
        ("match: make release", "make V=1 release", "make -C release test"),
        ("match: git reset --hard", "git reset --hard", "jit dry-run --command 'git reset --hard'"),
        ("match: rm", "find . -exec rm {} +", "docker run --rm shop"),
        ("match: git push\nforbid: --force", "git push --force 'unclosed", "git push 'unclosed"),
        ("match: git push", "$(" * 40 + "echo git push" + ")" * 40, "$(" * 30 + "true" + ")" * 30 + " # git push"),
    ],
    ids=lambda value: value[:30],
)
def test_the_shell_is_seen_through(project, rule, refused, passed):
    project.entry("tools/rule", f"tool: Bash\n{rule}\nmode: block")
    assert [project.verdict(refused), project.verdict(passed)] == ["deny", "none"]


@pytest.mark.parametrize(
    ("mode", "violating", "satisfying"),
    [("remind", "deny", "remind"), ("once", "deny", "remind"), ("block", "deny", "none"), ("ask", "ask", "none")],
)
def test_require_refuses_in_every_mode(project, mode, violating, satisfying):
    project.entry("tools/rule", f"tool: Bash\nmatch: phpunit\nrequire: --no-coverage\nmode: {mode}")
    assert [project.bash("phpunit").decision for _ in range(2)] == [violating] * 2
    assert project.verdict("phpunit --no-coverage") == satisfying


def test_a_refusal_names_every_rule_the_command_and_the_flag(project):
    project.entry("tools/a-ask", "tool: Bash\nmatch: git push\nmode: ask")
    project.entry("tools/force", "title: No force\ntool: Bash\nmatch: git push\nforbid: --force\nrequire: -u")
    project.entry("tools/note", "tool: Bash\nmatch: git")
    reply = project.bash("ls && git push 'origin' --force")
    assert reply.decision == "deny" and "NOTE" in reply.context
    for said in (
        "No force",
        "force.md",
        "Matched: git push origin --force\n",
        "Forbidden: --force",
        "Missing: -u",
        "FORCE",
        "A-ASK",
    ):
        assert said in reply.reason


def test_block_once_refuses_only_the_first_try(project):
    project.entry("tools/read-first", "tool: Bash\nmatch: deploy\nmode: block, once")
    assert "make the call again" in project.bash("deploy").reason
    assert project.bash("deploy").raw == {}


def test_ask_is_a_refusal_on_codex(project):
    project.entry("tools/rule", "tool: Bash\nmatch: deploy\nmode: ask")
    assert [project.bash("deploy").decision, project.bash("deploy", turn_id="t").decision] == ["ask", "deny"]


def test_shadow_is_logged_and_changes_nothing(project):
    project.entry("tools/rule", "tool: Bash\nmatch: deploy\nmode: block, shadow")
    assert project.bash("deploy").raw == {}
    assert [(hit["outcome"], hit["shadow"]) for hit in project.log()[0]["hits"]] == [("refused", True)]


def test_an_existing_tree_with_its_own_indexes_works_unchanged(project):
    own = {
        "vocabulary": "billing\tnote.md\ncredit note\tnote.md\n",
        "paths": "^src/\tnote.md\n^lib/\tnote.md\n",
        "tools": "Bash\tmake\tnote.md\tonce,remind\t\t\t?\r\nBash\t~^npm\tnote.md\tblock\r\nBash\tx\tgone.md\r\n",
    }
    for dimension, rows in own.items():
        project.write(f".claude/jit-context/{dimension}/01-oss/00-index.tsv", rows)
        project.write(f".claude/jit-context/{dimension}/01-oss/note.md", f"Plain {dimension}.")
    assert '00-index.tsv:3: "gone.md" is not in this layer' in project.jit("rebuild", status=1)
    assert "Plain vocabulary." in project.prompt("a credit note").context
    assert "Plain paths." in project.read("lib/a").context
    assert [project.verdict("make"), project.verdict("npm ci")] == ["remind", "deny"]
    assert (project.tree / "paths/01-oss/00-index.tsv").read_text() == own["paths"]
