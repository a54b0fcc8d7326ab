import json

import pytest

from tests.project import Project

NO_NPM = "tool: Bash\nmatch: npm install\nmode: block"


@pytest.fixture
def shop(project):
    project.git("init", "-q")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    return project


@pytest.fixture
def api(shop):
    return Project(shop.root / "services/api")


@pytest.fixture
def mine(home):
    return Project(home)


def test_the_users_the_projects_and_a_nested_tree_add_up(shop, api, mine):
    for tree, name in ((mine, "mine"), (shop, "root"), (api, "api")):
        tree.entry(f"vocabulary/{name}", "keywords: billing")
    context = shop.prompt("billing", cwd=api.root).context
    for path in ("(~/.claude/jit-context/", "(.claude/jit-context/", "(services/api/.claude/jit-context/"):
        assert path in context
    assert shop.bash("git push --force", cwd=api.root).decision == "deny"
    assert "API" not in shop.prompt("billing", session_id="other").context


@pytest.mark.parametrize(
    ("cwd", "command", "decision"),
    [
        ("", "npm install", None),
        ("services/api", "npm install", "deny"),
        ("", "cd services/api && npm install", "deny"),
        ("services", "cd api; npm install", "deny"),
        ("", "cat services/api/package.json && npm install", None),
        ("services/api", "cd ../.. && npm install", None),
        ("services", "cd $(git rev-parse --show-toplevel)/services/api && npm install", "deny"),
        ("", 'top="$(git rev-parse --show-toplevel)"; cd "$top/services/api"; npm install', "deny"),
        ("services/api", 'cd "$(git rev-parse --show-toplevel)" && npm install', None),
    ],
)
def test_a_nested_rule_holds_for_commands_that_run_in_its_folder(shop, api, cwd, command, decision):
    api.entry("tools/no-npm", NO_NPM)
    assert shop.bash(command, cwd=shop.root / cwd).decision == decision
    trial = json.loads(shop.jit("dry-run", "--command", command, "--json", cwd=shop.root / cwd))
    assert trial["verdict"] == (decision or "none")


def test_a_nested_rule_is_left_behind_with_its_folder(shop, api):
    api.entry("tools/no-npm", NO_NPM)
    assert [shop.bash("npm install", cwd=cwd).decision for cwd in (api.root, shop.root)] == ["deny", None]


def test_a_nested_trees_globs_start_at_its_folder_and_the_users_at_the_project(shop, api, mine):
    api.entry("tools/generated", "tool: Edit|Write\nglobs: /gen/, *.lock\nmode: block")
    mine.entry("tools/mine", "tool: Edit|Write\nglobs: /notes/\nmode: block")
    (shop.root / "link").symlink_to(api.root)
    refused = ["services/api/gen/a.ts", "services/api/a.lock", "notes/a.md", "link/gen/a.ts"]
    passed = ["gen/a.ts", "a.lock", "services/api/notes/a.md"]
    for cwd in (shop.root, api.root):
        assert [path for path in refused + passed if shop.edit(path, cwd=cwd).decision] == refused
    assert shop.bash("echo x > services/api/gen/a.ts").decision == "deny"


def test_a_nearer_entry_replaces_a_farther_ones_text_only_where_it_applies(shop, api):
    shop.entry("paths/style", "globs: '*.py'\nmode: repeat", "FAR")
    api.entry("paths/style", "globs: '*.py'\nmode: repeat", "NEAR")
    inside, outside = shop.read("services/api/a.py").context, shop.read("a.py", cwd=api.root).context
    assert ("NEAR" in inside, "FAR" in inside, "NEAR" in outside, "FAR" in outside) == (True, False, False, True)


@pytest.mark.parametrize(
    "nearer", ["mode: remind", "mode: ask", "mode: block, shadow", "mode: block, once", "mode: block\nenabled: false"]
)
def test_a_nearer_entry_never_lifts_a_refusal(shop, api, nearer):
    api.entry("tools/no-force", f"tool: Bash\nmatch: git push --force\n{nearer}", "NEAR")
    assert [shop.bash("git push --force", cwd=api.root).decision for _ in range(2)] == ["deny", "deny"]


def test_a_nearer_refusal_is_worded_by_the_nearer_entry(shop, api):
    api.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block", "NEAR")
    reason = shop.bash("git push --force", cwd=api.root).reason
    assert "NEAR" in reason and "NO-FORCE" not in reason


@pytest.mark.parametrize("folder", ["node_modules/pkg", "vendor/lib", "scratch/copy"])
def test_a_tree_in_a_dependency_or_an_ignored_folder_does_not_apply(shop, folder):
    shop.write(".gitignore", "scratch/\n")
    foreign = Project(shop.root / folder)
    foreign.entry("tools/no-npm", NO_NPM)
    foreign.entry("paths/all", "globs: '*'")
    if "vendor" in folder:
        foreign.git("init", "-q")
    reply = shop.bash("npm install", cwd=foreign.root)
    assert reply.decision is None and "is not in force" in reply.message
    assert shop.bash("git push --force", cwd=foreign.root).decision == "deny"
    assert shop.read(f"{folder}/index.js", session_id="other").raw == {}


def test_a_folder_that_git_no_longer_ignores_applies_at_once(shop, api):
    api.entry("tools/no-npm", NO_NPM)
    shop.write(".gitignore", "services/\n")
    assert shop.bash("cd services/api && npm install").decision is None
    shop.write(".gitignore", "")
    assert shop.bash("cd services/api && npm install").decision == "deny"


def test_a_worktrees_trees_apply_though_git_ignores_its_folder(shop, api):
    api.entry("tools/no-npm", NO_NPM)
    shop.write(".gitignore", ".claude/worktrees/\n")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("worktree", "add", "-q", ".claude/worktrees/fix")
    worktree = shop.root / ".claude/worktrees/fix"
    shop.start()
    assert shop.bash("npm install", cwd=worktree / "services/api").decision == "deny"
    assert shop.bash("cd .claude/worktrees/fix/services/api && npm install").decision == "deny"
    assert shop.bash("git push --force", cwd=worktree).reason.count("Refused") == 1


def test_a_tree_above_the_checkout_does_not_apply(shop):
    Project(shop.root.parent).entry("tools/no-npm", NO_NPM)
    assert shop.bash("npm install").decision is None


def test_the_users_tree_applies_in_a_project_with_none(shop, mine, tmp_path):
    mine.entry("tools/no-npm", NO_NPM)
    (tmp_path / "bare").mkdir()
    assert shop.bash("npm install", cwd=tmp_path / "bare").decision == "deny"


def test_list_dry_run_and_doctor_say_where_each_entry_comes_from(shop, api, home):
    shop.jit("new", "tools", "no-npm", "--match", "npm install", "--mode", "block", "--user", stdin="Use pnpm.")
    api.entry("tools/no-make", "tool: Bash\nmatch: make\nmode: block")
    api.entry("tools/broken", "tool: Bash\nmatch: ~[\nmode: block")
    listed = json.loads(shop.jit("list", "--json", cwd=api.root))
    assert [entry["tree"] for entry in listed["entries"]] == [
        f"{home}/.claude/jit-context",
        str(shop.tree),
        str(api.tree),
    ]
    assert "services/api/ has entries of its own" in shop.jit("list")
    tried = shop.jit("dry-run", "--command", "cd services/api && make && npm install", status=1)
    assert "~/.claude/jit-context/tools/00-manual/no-npm.md" in tried
    assert "services/api/.claude/jit-context/tools/00-manual/no-make.md" in tried
    report = shop.jit("doctor", status=1)
    assert f"{home}/.claude/jit-context: 1 indexed" in report
    assert "services/api/.claude/jit-context/tools/00-manual/broken.md" in report


def test_a_nested_trees_broken_rule_is_announced_under_its_own_path(shop, api):
    api.entry("tools/broken", "tool: Bash\nmatch: ~[\nmode: block")
    assert "services/api/.claude/jit-context/tools/00-manual/broken.md" in shop.read("services/api/a.py").message


def test_init_registers_the_hooks_that_another_tree_needs(shop, api):
    api.entry("tools/gate", "tool: Bash\nmatch: git commit\nafter: '*.py'\nuntil: pytest\nmode: block")
    shop.jit("init")
    assert "PostToolUse" in (shop.root / ".claude/settings.local.json").read_text()


NO_GENERATED = "tool: Edit\nglobs: /gen/\nmode: block"


def test_a_nested_rule_guards_the_real_path_of_a_project_that_was_opened_through_a_link(shop, api, tmp_path):
    api.entry("tools/no-gen", NO_GENERATED)
    link = tmp_path / "link"
    link.symlink_to(shop.root)
    assert shop.edit("services/api/gen/a.py", cwd=link).decision == "deny"
    assert shop.edit("gen/a.py", cwd=link).decision is None
    assert shop.edit(link / "services/api/gen/a.py", session_id="other").reason.count("Refused") == 1


def test_a_nested_rule_guards_a_worktree_beside_the_project_and_another_clone_has_its_own(shop, api, tmp_path):
    api.entry("tools/no-gen", NO_GENERATED)
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("worktree", "add", "-q", tmp_path / "fix")
    shop.git("clone", "-q", shop.root, tmp_path / "clone")
    assert shop.edit(tmp_path / "fix/services/api/gen/a.py").decision == "deny"
    assert f"{tmp_path}/clone/services/api/.claude" in shop.edit(tmp_path / "clone/services/api/gen/a.py").reason
    assert shop.edit(tmp_path / "clone/services/api/src/a.py").raw == {}


def test_another_projects_rule_holds_for_a_write_into_it_and_for_nothing_else(shop, tmp_path):
    other = Project(tmp_path / "other")
    other.git("init", "-q")
    other.entry("tools/no-gen", NO_GENERATED)
    other.entry("tools/no-make", "tool: Bash\nmatch: make\nmode: block")
    other.entry("paths/all", "globs: '**'")
    assert shop.bash("echo x > ../other/gen/a.py").decision == "deny"
    assert shop.edit(other.root / "gen/a.py").decision == "deny"
    assert shop.bash("make && echo x > ../other/notes.txt").raw == {}
