"""`only_if: loses-work` against real repositories. The commands are strings for the hook, and are never run."""

import os
import shutil

import pytest

from jit_context.model.call import POSIX, POWERSHELL
from tests.project import Project

TRACKED = ("src/cart.py", "src/tax.py", "docs/a.md")


@pytest.fixture
def shop(home):
    """It has nothing to lose: all is committed, and `origin/main` has the commit too."""
    project = Project(home / "code/shop")
    project.git("init", "-q", "-b", "main")
    project.jit("layers", "add", "git-safety", "destructive")
    for path in TRACKED:
        project.write(path, f"{path}\n")
    project.write(".gitignore", "node_modules/\ndata/\n*.local\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    project.git("update-ref", "refs/remotes/origin/main", "HEAD")
    return project


def stopped(project, *commands):
    return [command for command in commands if project.verdict(command) != "none"]


def passed(project, *commands):
    return [command for command in commands if project.verdict(command) == "none"]


def commit(project, path, message):
    project.write(path, message)
    project.git("add", path)
    project.git("commit", "-qm", message)


def agent_writes(project, path, text):
    given = {"file_path": project.root / path, "content": text}
    project.call("Write", given)
    project.write(path, text)
    project.call("Write", given, event="PostToolUse", tool_response={})


DISCARDING = (
    "git reset --hard",
    "git fetch && git reset --hard origin/main",
    "git status && git diff | head; git reset --hard && git clean -fd",
    "git restore src/cart.py",
    "git restore --staged --worktree .",
    "git checkout -- src",
    "git checkout HEAD -- '*.py'",
    "git checkout -- . ':!docs'",
    "cd src && git checkout cart.py",
    "git -C src checkout .",
    "git checkout -f main",
    "git diff --name-only | xargs git checkout",
    "git checkout $(git diff --name-only)",
    "sh -c 'git reset --hard'",
)


def test_discarding_is_stopped_only_where_there_are_changes(shop):
    assert stopped(shop, *DISCARDING) == []
    shop.write("src/cart.py", "half done")
    assert passed(shop, *DISCARDING) == []
    assert stopped(shop, "git restore src/tax.py", "git checkout docs", "git checkout main >/tmp/out.log") == []
    assert "Would lose: uncommitted changes to src/cart.py" in shop.bash("git reset --hard").reason


def test_a_project_that_is_reached_through_a_link_is_the_same_project(shop, home):
    (home / "link").symlink_to(shop.root)
    assert passed(shop, f"cd {home}/link && echo a >> docs/a.md && git checkout docs") == []
    shop.write("src/cart.py", "half done")
    assert passed(shop, f"cd {home}/link && git checkout .", f"git restore {home}/link/src/cart.py") == []


def test_staged_changes_are_lost_only_with_the_index(shop):
    shop.write("src/cart.py", "staged")
    shop.git("add", "src")
    (shop.root / "docs/a.md").unlink()
    assert stopped(shop, "git restore .", "git checkout -- src/cart.py", "git checkout HEAD -- docs") == []
    assert passed(shop, "git reset --hard", "git checkout HEAD src", "git restore -SW src/cart.py") == []


def test_a_change_that_git_was_told_to_overlook_counts(shop):
    shop.git("update-index", "--assume-unchanged", "src/cart.py")
    assert stopped(shop, "git reset --hard") == []
    shop.write("src/cart.py", "my settings")
    assert passed(shop, "git reset --hard") == []


def test_an_untracked_file_that_another_commit_would_overwrite_counts(shop):
    shop.git("switch", "-qc", "other")
    commit(shop, "notes.md", "theirs")
    shop.git("switch", "-q", "main")
    shop.write("notes.md", "mine")
    assert stopped(shop, "git reset --hard") == []
    assert passed(shop, "git reset --hard other", "git checkout -f other", "git checkout other -- notes.md") == []


def test_cleaning_spares_data_and_not_build_output(shop):
    for path in ("node_modules/a/index.js", "build/app.js", "src/__pycache__/cart.pyc", "debug.log"):
        shop.write(path, "made")
    shop.write("server", b"\x7fELF")
    assert stopped(shop, "git clean -fd", "git clean -fdx") == []
    shop.write("data/app.db", "orders")
    assert stopped(shop, "git clean -fd", "git clean -fdx src", "git clean -fdx -e data") == []
    assert "data/app.db (ignored by git)" in shop.bash("git clean -fdX").reason
    shop.write("drafts/prix été.md", "mine")
    assert passed(shop, "git clean -fd", "cd drafts && git clean -fd") == []


def test_commits_count_if_no_other_reference_has_them(shop):
    shop.git("branch", "merged")
    shop.git("switch", "-qc", "spike")
    commit(shop, "src/new.py", "Try a cache")
    shop.git("branch", "copy")
    assert stopped(shop, "git branch -D merged", "git branch -D copy gone", "git reset --hard HEAD~1") == []
    assert stopped(shop, "git checkout main && git pull && git branch -D spike") == []
    assert passed(shop, "git branch -D spike copy", "git branch -D copy && git branch -D spike") == []
    shop.git("branch", "-D", "copy")
    assert passed(shop, "git reset --hard origin/main", "git update-ref -d refs/heads/spike") == []
    assert stopped(shop, "git reset --hard spike") == []
    assert "Try a cache (on no other branch)" in shop.bash("git branch -D spike").reason


def test_a_stash_counts_until_it_has_been_applied(shop):
    assert stopped(shop, "git stash drop", "git stash clear") == []
    shop.write("src/cart.py", "half done")
    shop.write("notes.md", "mine")
    shop.git("stash", "-u")
    assert passed(shop, "git stash drop", "git stash drop 'stash@{0}'", "git stash clear") == []
    shop.git("stash", "apply")
    assert stopped(shop, "git stash drop") == []
    (shop.root / "notes.md").unlink()
    assert "stashed changes to notes.md" in shop.bash("git stash drop").reason


def test_a_worktree_or_a_clone_counts_for_what_only_it_has(shop):
    shop.git("worktree", "add", "-q", "../fix")
    shop.git("clone", "-q", ".", "../clone")
    removals = ("git worktree remove --force ../fix", "rm -rf ../fix", "rm -rf ../clone")
    assert stopped(shop, *removals) == []
    shop.write("../fix/notes.md", "mine")
    shop.git("-C", "../clone", "commit", "-qm", "Unpushed", "--allow-empty")
    assert passed(shop, *removals) == []


def test_removing_data_is_asked_about_only_if_it_is_there(shop, home):
    removals = ("rm data/app.db", "rm -rf data", "rm data/*", "find . -name '*.db' -delete", "rm -rf ~/old")
    (home / "old/node_modules").mkdir(parents=True)
    assert stopped(shop, *removals, "rm -rf ~/fresh && mkdir ~/fresh") == []
    shop.write("data/app.db", "orders")
    (home / "old/thesis.tex").write_text("mine")
    assert passed(shop, *removals, "rm -rf ~/old && mkdir ~/old") == []


def test_a_large_folder_that_is_committed_may_go(shop):
    for number in range(60):
        shop.write(f"src/media/{number}.svg", "drawn")
    shop.write(".gitignore", "*.psd")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Draw")
    removals = ("rm -rf src/media", "rm src/media/*", "rm -r src")
    assert stopped(shop, *removals) == []
    shop.write("src/media/logo.psd", "mine")
    assert passed(shop, *removals) == []
    assert stopped(shop, "rm src/media/*.svg") == []


def test_the_rule_holds_where_the_disk_cannot_tell(shop):
    assert (
        passed(
            shop,
            'cd "$REPO" && git reset --hard',
            "cd /no/such/folder; git reset --hard",
            "if [ -d docs ]; then cd docs; fi; git clean -fd",
            'git reset --hard "$BASE"',
            'git branch -D "$name"',
            "git branch --merged | xargs git branch -D",
            "git branch -D @{-1}",
            "ssh web1 git reset --hard",
            "docker exec app git reset --hard",
            "kubectl exec web -- sh -c 'git clean -fd'",
            "wsl -d Ubuntu git reset --hard",
            "./deploy git reset --hard",
            "GIT_DIR=../other/.git git reset --hard",
            "git --work-tree=../other reset --hard",
            "echo x >> src/cart.py && git checkout src/cart.py",
            "./generate.sh && git clean -fd",
            "git stash pop && git reset --hard",
            "git stash && git stash drop",
            "git reset HEAD~1 && git checkout .",
            "git commit -am x && git reset --hard HEAD~1",
            "for n in 1 2; do git reset --hard; git stash pop; done",
            "cd - && git reset --hard",
            "for d in ~/code/other ~/code/shop; do cd $d && git reset --hard; done",
            "git submodule foreach 'git reset --hard'",
            "find . -name .git -execdir git reset --hard ';'",
            "pnpm -r exec git clean -fdx",
            "git reset --hard 'never closed",
            "rm -rf /srv/unseen",
        )
        == []
    )
    assert "`generate.sh` comes first" in shop.bash("./generate.sh && git clean -fd").reason
    shop.write(".git/index", "broken")
    assert "git did not answer" in shop.bash("git reset --hard").reason
    shutil.rmtree(shop.root / ".git")
    assert passed(shop, "git reset --hard") == []


def test_anything_may_be_done_in_a_repository_that_the_line_makes(shop):
    shop.write("src/cart.py", "half done")
    making = (
        'd=$(mktemp -d); git init -q --bare "$d/r.git"; git init -q "$d/a"; cd "$d/a"; git remote add origin ../r.git'
    )
    acts = [
        "./fill.sh; git reset --hard HEAD~1; git clean -fdx; git branch -D a; git stash drop",
        "git checkout -- .; git commit --no-verify -m x; git config core.hooksPath /dev/null; git gc --prune=now",
        'git push --force origin main; git push "$d/r.git" :old; echo x > .git/hooks/pre-push; rm -rf .git/hooks',
        'sqlite3 "$d/t.db" "DROP TABLE t"',
    ]
    assert stopped(shop, *(f"{making}\n{act}" for act in acts)) == []
    assert stopped(shop, "mkdir -p ~/trial && cd ~/trial && git init && git reset --hard; rm -rf ~/trial") == []
    assert (
        passed(
            shop,
            'd=$(mktemp -d); (cd "$d" && git init); git reset --hard',
            "mkdir new && cd new && git reset --hard",
            'd=$(mktemp -d); git clone . "$d"; cd "$d"; git push --force',
            'cd "$(mktemp -d)" && git init && git push --force git@example.com:shop.git',
            'cd "$(mktemp -d)" && git init && git config --global core.hooksPath /dev/null',
            'd=$(mktemp -d); git worktree add "$d/w"; cd "$d/w"; git stash clear',
            "git clone https://example.com/a.git ~/a; cd ~/a; git reset --hard",
            "mkdir ~/trial && mv src ~/trial && rm -rf ~/trial",
        )
        == []
    )


def test_the_agent_may_take_back_its_own_edits_and_no_one_elses(shop):
    agent_writes(shop, "src/cart.py", "first try\n")
    agent_writes(shop, "src/cart.py", "second try\n")
    agent_writes(shop, "src/new.py", "a helper\n")
    assert shop.bash("git checkout -- src/cart.py && git clean -fd").decision is None
    shop.write("src/cart.py", "second try\nand a person's line\n")
    assert shop.bash("git checkout -- src/cart.py").decision == "deny"
    agent_writes(shop, "src/cart.py", "third try\nand a person's line\n")
    assert shop.bash("git checkout -- src/cart.py").decision == "deny"
    shop.git("commit", "-qam", "Keep it")
    agent_writes(shop, "src/cart.py", "fourth try\n")
    assert shop.bash("git reset --hard").decision is None
    shop.git("stash")
    assert shop.bash("git stash drop").decision is None
    shop.session = "another"
    assert shop.bash("git stash drop").decision == "deny"


def test_what_the_agent_only_moved_is_not_its_own(shop):
    shop.write("notes.md", "a person's")
    shop.bash("mv notes.md docs/notes.md")
    (shop.root / "notes.md").rename(shop.root / "docs/notes.md")
    shop.bash("mv notes.md docs/notes.md", event="PostToolUse", tool_response={})
    assert shop.bash("git clean -fd").decision == "deny"


def test_a_temporary_table_may_be_dropped(shop):
    assert (
        stopped(
            shop,
            'psql -c "CREATE TEMP TABLE t (a int); DELETE FROM t; TRUNCATE t; DROP TABLE IF EXISTS t;"',
            'mysql -e "drop temporary table t; create temporary table u(a int); drop table u"',
        )
        == []
    )
    assert (
        passed(
            shop,
            'psql -c "CREATE TEMP TABLE t (a int); DROP TABLE t, orders"',
            'psql -c "CREATE TEMP TABLE orders (a int); DROP TABLE orders; DROP TABLE orders"',
            'psql -c "CREATE TEMP TABLE shop (a int); DROP DATABASE shop"',
            'psql -c "CREATE TABLE orders (a int); DROP TABLE orders"',
        )
        == []
    )


def test_a_rule_of_ones_own_can_ask_about_any_write(shop):
    shop.entry("tools/keep", "tool: Edit|Write\nglobs: '*.local'\nonly_if: loses-work\nmode: block")
    losing = ("echo a > a.local", "rm a.local", "cp docs/a.md a.local", "mv docs/a.md a.local")
    assert stopped(shop, *losing) == []
    shop.write("a.local", "mine")
    assert passed(shop, *losing) == []
    assert stopped(shop, "echo a >> a.local", "echo a | tee -a a.local", "touch a.local", "mv a.local b.local") == []
    assert shop.call("Write", {"file_path": shop.root / "a.local", "content": "x"}).decision == "deny"


@pytest.mark.skipif(os.name == "nt", reason="the programs that it plants are shell scripts")
def test_asking_runs_nothing_that_a_repository_configures_and_writes_nothing(shop, home):
    shop.git("init", "-q", "lib")
    shop.write("lib/a.txt", "a")
    shop.git("-C", "lib", "add", "a.txt")
    shop.git("-C", "lib", "commit", "-qm", "Start")
    shop.git("add", "lib")
    shop.git("commit", "-qm", "Add a submodule")
    shop.write("src/cart.py", "stashed")
    shop.git("stash")
    program = shop.write("../planted", f"#!/bin/sh\necho ran >> {home}/ran\ncat\n")
    program.chmod(0o755)
    for folder, name in ((".", "outer"), ("lib", "inner")):
        shop.write(f"{folder}/.git/info/attributes", f"* filter={name} diff={name}\n")
        shutil.copy(program, shop.write(f"{folder}/.git/hooks/post-index-change"))
        filters = [f"filter.{name}.{kind}" for kind in ("clean", "smudge", "process")]
        for key in ("core.fsmonitor", "core.pager", "diff.external", f"diff.{name}.textconv", *filters):
            shop.git("-C", folder, "config", key, program)
    shop.write("lib/a.txt", "b")
    shop.write("src/tax.py", "src/TAX.py\n")
    os.utime(shop.root / "docs/a.md", (1, 1))
    index = (shop.root / ".git/index").read_bytes()
    shop.entry("tools/keep", "tool: Bash\nmatch: rm\nonly_if: loses-work\nmode: block")
    assert passed(shop, "git reset --hard origin/main", "git stash drop", "rm -rf lib") == []
    assert stopped(shop, "git restore docs", "git clean -fd docs") == []
    assert not (home / "ran").exists()
    assert (shop.root / ".git/index").read_bytes() == index


def test_sql_through_an_mcp_tool_is_judged_like_a_clients(shop):
    def verdict(tool, **given):
        return shop.evaluate("PreToolUse", tool_name=f"mcp__{tool}", tool_input=given)["verdict"]

    assert verdict("supabase__execute_sql", project_id="a", query="DELETE FROM orders") == "ask"
    assert verdict("neon__run_sql", params={"sql": "-- tidy up\ndrop table orders;"}) == "deny"
    assert verdict("postgres__query", sql="DELETE FROM orders WHERE id = 7") == "none"
    assert verdict("postgres__query", sql="CREATE TEMP TABLE t (a int); DROP TABLE t") == "none"
    assert verdict("supabase__search_docs", query="DROP TABLE") == "none"


def test_a_line_that_is_read_in_two_shells_does_not_come_before_itself(shop, monkeypatch):
    monkeypatch.setattr("jit_context.hosts.calls.possible_shells", lambda line: (POWERSHELL, POSIX))
    assert stopped(shop, "git stash drop", "git reset --hard origin/main") == []
