"""`jit check`, in a git checkout with no hooks."""

import pytest

from jit_context.insight.doctor.entries import check_sparse

MANUAL = ".claude/jit-context/paths/00-manual"


@pytest.fixture
def repository(project):
    project.write("src/billing/tax.py", "RATE = 20\n")
    project.write("docs/guide.md", "A guide.\n")
    project.write("setup.py", "setup()\n")
    project.write(".gitignore", "dist/\n*.pem\n")
    project.git("init")
    commit(project)
    return project


def commit(project):
    project.git("add", "-A")
    project.git("commit", "-m", "Change")


def messages(project, status=0):
    return [problem["message"] for problem in project.json("check", status=status)["problems"]]


def test_it_writes_nothing_even_where_a_stale_index_is_committed(repository):
    repository.entry("paths/billing", "globs: src/billing/\nfires: src/billing/tax.py")
    repository.entry("tools/gate", "tool: Bash\nmatch: git commit\nafter: src/\nuntil: make test\nmode: block")
    repository.write(".claude/jit-context/paths/00-index.tsv", "stale\n")
    commit(repository)
    assert repository.jit("check", "--strict") == "Checked 2 entries in 1 tree: 0 errors, 0 warnings.\n"
    assert repository.git("status", "--porcelain", "--ignored") == ""


def test_a_broken_entry_or_example_fails(repository):
    repository.entry("paths/broken", "match: [src")
    repository.entry("tools/push", "tool: Bash\nmatch: git push --force\nmode: block\nfires: git pull")
    problems = repository.json("check", status=1)["problems"]
    assert [(one["level"], one["kind"], one["line"]) for one in problems] == [
        ("error", "entry", 2),
        ("warning", "entry", 3),  # that the rule fires on none of its examples
        ("error", "example", 5),
    ]


def test_each_idle_glob_warns_and_fails_only_when_strict(repository):
    repository.entry("paths/a", "globs:\n  - src/\n  - lib/**\n  - '*.{py,rb}'")
    repository.entry("tools/b", "tool: Bash\nmatch: git commit\nafter: '*.rs'")
    problems = repository.json("check")["problems"]
    assert [(one["line"], one["message"].partition(" matches")[0]) for one in problems] == [
        (4, 'globs: "lib/**"'),
        (4, 'after: "*.rs"'),
    ]
    assert repository.json("check", "--strict", status=1)["ok"] is False


def test_what_a_clone_never_holds_is_no_warning(repository):
    globs = "dist/**, **/*.pem, ~/.ssh/**, /etc/**, gen/"
    repository.entry("tools/a", f"tool: Edit\nglobs: {globs}\n# check-ignore: gen/, a/b.py", "`dist/app.js`, `a/b.py`")
    repository.jit("layers", "add", "secrets", "starter")
    assert messages(repository) == []


@pytest.mark.parametrize(
    ("glob", "better"),
    [("src/billing/**", "lib/pay/**"), ("billing/", "pay/"), ("/src/billing/*.py", "/lib/pay/*.py")],
)
def test_a_chain_of_renames_is_followed_to_the_new_place(repository, glob, better):
    repository.entry("paths/a", f"globs: {glob}", "See `src/billing/tax.py:12`,\nin src/billing/.")
    repository.git("mv", "src", "lib")
    commit(repository)
    repository.git("mv", "lib/billing", "lib/pay")
    of_glob, of_file, of_folder = messages(repository)
    assert of_glob.endswith(f'/billing/tax.py renamed to lib/pay/tax.py. Did you mean "{better}"?')
    assert of_file.endswith('renamed to "lib/pay/tax.py".') and of_folder.endswith('renamed to "lib/pay".')


GONE = {
    "Read `docs/old.md`.": "docs/old.md",
    "See docs/other.md, then stop.": "docs/other.md",
    "See [the plan](docs/plan.md#steps).": "docs/plan.md",
    "It is in `legacy/jobs/`.": "legacy/jobs/",
    "Use `src/billing/helpers`.": "src/billing/helpers",
    "Run `python setup.py build`.": "setup.py",
}
NOT_GONE = """`origin/main` and/or `application/json`, TCP/IP, React/Next.js, 1/2.5, `@scope/name`, `os.path`, `Node.js`
https://example.com/a/b.html example.com/a.html [site](https://example.com/a.md) `/etc/hosts` `~/.config/a.toml`
`src/<name>/a.py` `src/*.py` `path/to/file.py` `billing/tax.py` `tax.py` `./docs/guide.md` `src/billing/tax.py::rate`
[guide](../../../../docs/guide.md) `touch docs/new.md` `src/billing/tax` `build/`
```
cat docs/example.md
```"""


def test_cited_paths_that_are_gone_are_told_from_other_words(repository):
    repository.git("rm", "setup.py")
    commit(repository)
    repository.entry("vocabulary/a", "keywords: billing", "\n".join([*GONE, NOT_GONE]))
    problems = repository.json("check")["problems"]
    assert [(one["line"], one["message"].split('"')[1]) for one in problems] == list(enumerate(GONE.values(), 4))


def test_every_tree_is_checked_from_its_own_folder(repository):
    entry = "---\nglobs: /handlers/, /docs/\nfires: handlers/a.go\n---\nSee `handlers/a.go`.\n"
    repository.write(f"services/api/{MANUAL}/a.md", entry)
    repository.write("services/api/handlers/a.go")
    repository.write(f"vendor/lib/{MANUAL}/a.md", "broken")
    repository.write(f"dist/{MANUAL}/a.md", "broken")
    commit(repository)
    said = repository.jit("check", cwd=repository.root / "src").splitlines()
    assert said[0].startswith(f'services/api/{MANUAL}/a.md:2: warning: globs: "/docs/" matches no file.')
    assert said[1:] == ["Checked 1 entry in 2 trees: 0 errors, 1 warning."]
    assert repository.json("check", "--base", "services/api")["trees"] == ["services/api/.claude/jit-context"]


def test_the_personal_tree_is_not_the_checkouts(repository, home):
    (home / ".claude/jit-context").mkdir(parents=True)
    repository.git("clone", ".", home / "clone")
    assert "There is no .claude/jit-context" in repository.jit("check", cwd=home / "clone", status=2)


def test_it_works_without_git(project):
    project.write("src/a.py")
    project.entry("paths/a", "globs: src/, lib/")
    assert [message[:13] for message in messages(project)] == ['globs: "lib/"']


def test_annotations_keep_a_users_text_as_text(repository):
    repository.entry("paths/a,b:c", "globs: 100%0A/")
    expected = f'::warning file={MANUAL}/a%2Cb%3Ac.md,line=2,title=jit check::globs: "100%250A/" matches no file.'
    assert repository.jit("check", "--format", "github").startswith(expected)
    assert repository.jit("check", env={"GITHUB_ACTIONS": "true"}).startswith(expected)


def test_an_outdated_export_and_import_warn_in_a_fresh_clone(repository, tmp_path):
    repository.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nUse tabs.\n")
    repository.write("AGENTS.md", "# Shop\n")
    repository.jit("import")
    repository.jit("export")
    repository.jit("check", "--strict")
    repository.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nUse spaces.\n")
    repository.entry("vocabulary/billing", "keywords: billing")
    commit(repository)
    repository.git("clone", ".", tmp_path / "clone")
    problems = repository.json("check", "--strict", "--base", tmp_path / "clone", status=1)["problems"]
    assert [(one["kind"], one["file"]) for one in problems] == [
        ("outdated", ".claude/jit-context/paths/40-cursor/a.md"),
        ("outdated", "AGENTS.md"),
    ]
    assert repository.git("-C", tmp_path / "clone", "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("ignored", "told"),
    [(".claude/settings.json", "Git ignores .claude/settings.json, so teammates"), ("*.env", "config.env, which")],
)
def test_doctor_says_what_teammates_will_lack(project, ignored, told):
    project.git("init", "-q")
    project.write(".claude/jit-context/config.env", "JIT_BACKLOG_KB=50")
    project.write(".claude/jit-context/tools/90-private/.gitignore", "*\n")
    project.entry("tools/90-private/mine", "tool: Bash\nmatch: make")
    project.write(".gitignore", ignored)
    project.jit("init", "--no-warm")
    (finding,) = [one for one in project.json("doctor", status=None)["findings"] if one["check"] == "git"]
    assert told in finding["message"]


def test_a_sparse_checkout_without_the_entries_is_told(project):
    project.git("init", "-q")
    project.entry("tools/make", "tool: Bash\nmatch: make\nmode: block")
    project.write("src/a.py")
    project.git("add", "-A")
    project.git("commit", "-qm", "Start")
    project.git("sparse-checkout", "set", "src")
    assert "git sparse-checkout add .claude" in project.jit("check", status=1)
    assert [finding.level for finding in check_sparse(f"{project.root}/src")] == ["error"]


@pytest.mark.parametrize("command", ["check", "dry-run", "doctor"])
def test_each_command_that_checks_entries_reports_a_failed_example(project, command):
    project.entry("tools/force", "tool: Bash\nmatch: git push\nmode: block\nquiet: git push --tags")
    assert "git push --tags" in project.jit(command, status=1)


def test_examples_are_played_where_their_entry_applies(project):
    rule = "tool: Bash\nmode: block\nfires: git reset --hard\n"
    project.entry("tools/fact", rule + "only_if: loses-work")
    project.entry("tools/there", rule + "match: git reset\nagent: Explore\nhost: codex")
    project.entry("paths/commits", "before: git commit\nfires: git commit -m Fix\nquiet: git log")
    assert project.json("check", "--strict")["problems"] == []
