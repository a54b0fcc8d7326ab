"""Secrets on their way into a commit, and work that git's less usual commands would lose."""

import pytest

from jit_context.secrets.search import find_secrets

TOKEN = "ghp_" + "aB3dE6gH9" * 4
PASSWORD = "Tr0ub4dor" + "-horse9"


@pytest.fixture
def shop(project):
    project.git("init", "-q", "-b", "main")
    project.jit("layers", "add", "git-safety", "secrets")
    project.write("app.py", "total = 0\n")
    project.write(".gitignore", ".env\n")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    return project


def test_a_secret_that_is_staged_already_stops_the_commit(shop):
    commands = ["git commit -m x", "git commit -am x", "git reset && git commit -m x"]
    assert [shop.verdict(command) for command in commands] == ["none"] * 3
    shop.write("app.py", f'token = "{TOKEN}"\n')
    assert shop.verdict("git commit -m x app.py") == shop.verdict("wrapper git add .") == "ask"
    assert shop.verdict("wrapper git add .gitignore") == "none"
    shop.git("add", "-A")
    assert [shop.verdict(command) for command in commands] == ["ask", "ask", "none"]


def test_a_value_of_the_env_file_is_a_secret_under_any_name(shop):
    shop.write("db.py", f'connect(pw="{PASSWORD}")\n')
    assert shop.verdict("git add -A") == "none"
    shop.write(".env", f"DB_PASSWORD={PASSWORD}\n")
    assert shop.verdict("git add -A") == "ask"


@pytest.mark.parametrize("command", ["git push", "npm publish", "docker build ."])
def test_a_rule_holds_for_a_command_of_which_the_fact_is_not_known(shop, command):
    shop.entry("tools/own", f"tool: Bash\nmatch: {command}\nonly_if: shows-secret\nmode: block")
    assert shop.verdict(command) == "deny"


def test_a_forced_removal_or_branch_reset_is_refused_only_if_it_loses_something(shop):
    shop.git("branch", "base")
    commands = ["git rm -f app.py", "git checkout -B main base", "git switch -C main base", "git checkout -B new"]
    assert [shop.verdict(command) for command in commands] == ["none"] * 4
    shop.git("commit", "-qm", "More", "--allow-empty")
    shop.write("app.py", "total = 1\n")
    assert [shop.verdict(command) for command in commands] == ["deny", "deny", "deny", "none"]


def test_a_step_that_only_saves_work_leaves_the_next_one_in_no_doubt(shop):
    shop.git("branch", "base")
    shop.git("branch", "work")
    commands = [
        "git branch -f work base",
        "git stash && git reset --hard work",
        "git tag saved && git worktree prune && git branch -D work",
    ]
    assert [shop.verdict(command) for command in commands] == ["none"] * 3
    shop.git("switch", "-q", "work")
    shop.git("commit", "-qm", "More", "--allow-empty")
    shop.git("switch", "-q", "main")
    assert [shop.verdict(command) for command in commands] == ["deny", "none", "ask"]


def test_the_mask_is_not_stored_by_a_command_and_a_querys_strings_are_not_stored_by_us(shop, home):
    assert shop.verdict("git remote set-url origin 'https://bob:[jit:masked]@example.com/a.git'") == "deny"
    shop.entry("tools/no-drop", "tool: Bash\nmatch: drop table\nmode: block")
    assert shop.bash("""psql -c "alter user a password 'daisyword'; drop table a" """).decision == "deny"
    assert "daisyword" not in next(home.rglob("last-refusal.json")).read_text()


@pytest.mark.parametrize(
    ("line", "is_secret"),
    [
        ("SECRET_KEY=settings.SECRET_KEY,", False),
        ("API_TOKEN=config.api_token", False),
        ('STORAGE_KEY="theme-preference"', False),
        ("  DB_PASSWORD: SecretStr", False),
        ("  DB_PASSWORD: correcthorsebattery", True),
        ("  REDIS_PASSWORD: blue-horse-staple", True),
    ],
)
def test_code_is_told_from_settings(line, is_secret):
    assert bool(find_secrets(f"x\n{line}\ny")) == is_secret
