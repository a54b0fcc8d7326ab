"""What people paste works as they mean it, or is announced. What was right as typed stays so, without a word."""

import pytest

import jit_context


def rule(project, frontmatter, body=None):
    """The problems of a refusing rule, which is on Bash unless it is about paths or names its tool."""
    tool = "" if "tool:" in frontmatter else "tool: Edit|Write\n" if "globs:" in frontmatter else "tool: Bash\n"
    project.entry("tools/rule", f"{tool}{frontmatter}\nmode: block", body)
    return [problem for problem in jit_context.rebuild(project.root)["problems"] if problem["level"] != "note"]


def edit(project, path, text="x"):
    given = {"file_path": str(project.root / path), "content": text}
    return project.evaluate("PreToolUse", tool_name="Write", tool_input=given)["verdict"]


@pytest.mark.parametrize(
    "typed",
    [
        "match: git push --force  # rewrites history",
        "match: git push --force # it's bad (see the wiki)",
        "match: git push --force  #rewrites",
        "match: git push --force\t# rewrites",
        "match: ~git push.*--force  # rewrites history",
        "match: `git push --force`",
        "match: ``git push --force``  # rewrites history",
        "match: `~git push.*--force`",
        "match: ~`git push.*--force`",
        "match: “git push --force”",
        "match: $ git push --force",
        "match: ❯ git push --force",
        "match: % git push --force",
        "match: > git push --force",
        "match: dev@box:~/shop$ git push --force",
        "match: git push\nforbid: `--force`",
        "match: git push\nforbid: `-f`, `--force`",
        "match: git push\nforbid: -f/--force",
        "match: git push\nforbid: -f,--force",
        "match: git push\nforbid: -f or --force",
        """match: git push\nforbid: "-f"|"--force\"""",
        "match: git push —force",
        "match: git push –force",
        "match: git push –f",
        "match: • git push --force",
        "match: git reset --hard • git push --force",
        "match: ”git push --force”",
        "match: git push\nforbid: “--force”, “-f”",
        "match: git\u200b push\xa0−−force",
        "match: git push\nforbid: –force",
        "match: git push\n  --force",
        "match: git push \\\n  --force",
        "match:\n  git reset --hard\n  git push --force",
        "match:\n• git reset --hard\n• git push --force",
        "match:\n  * git push --force",
        "match:\n  1. git reset --hard\n  2. `git push --force`  # why",
        "match:\n  -git reset --hard\n  -git push --force",
        "match:\n  - git reset --hard\n  git push --force",
        "match: git reset --hard\n  git push --force",
        "match: |\n  git reset --hard\n  git push --force",
        "match: git reset --hard, git push --force",
        "match: `git reset --hard`, `git push --force`",
        "match: git reset --hard or git push --force",
        "match: git push\nforbid:\n  --mirror\n  --force",
        "tool: “Bash”\nmatch: git push --force",
        "tool: Read; Bash\nmatch: git push --force",
        "tool: Read or Bash\nmatch: git push --force",
        "tool: `Bash`\nmatch: git push --force",
    ],
)
def test_a_pasted_command_works(project, typed):
    assert rule(project, typed) == []
    assert [project.verdict(f"git push {flag}") for flag in ("--force", "--tags")] == ["deny", "none"]


@pytest.mark.parametrize(
    "globs",
    [
        "gen/|dist/",
        "\n  * gen/\n  * dist/",
        "\n  gen/*.ts\n  **/dist/",
        "“gen/”, “dist/”",
        "gen/ | dist/",
        "gen/ dist/",
        "gen/** dist/**",
        "gen/; dist/",
        "gen/ and dist/",
        '"gen/" "dist/"',
        "`gen/`, `dist/`",
        r"gen\**, dist\ ".strip(),
        r".\gen\*.ts, dist\a.ts",
        "{gen, dist}/",
        "Edit(gen/**), Write(./dist/**)",
        "$CLAUDE_PROJECT_DIR/gen/, ${workspaceFolder}/dist/",
        "gen/a.ts dist/a.ts",
    ],
)
def test_pasted_globs_work(project, globs):
    assert rule(project, f"globs: {globs}") == []
    assert [edit(project, f"{folder}/a.ts") for folder in ("gen", "dist", "src")] == ["deny", "deny", "none"]


@pytest.mark.parametrize("glob", ["$HOME/.ssh/**", "${HOME}/.ssh/", r"%USERPROFILE%\.ssh\**"])
def test_a_variable_for_the_home_folder_works(project, home, glob):
    assert rule(project, f"globs: {glob}") == []
    assert [edit(project, home / path) for path in (".ssh/config", "notes")] == ["deny", "none"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("match: git push --force | git reset --hard", "For several"),
        ("match: npm install | yarn add", "For several"),
        ("match: git add .; git commit", "For several"),
        ("match: >\n  git push --force\n  git reset --hard", "For several"),
        ("match: ~git push.*–force", "typographic"),
        ("match: git push --froce", 'Did you mean "--force"'),
        ("match: git push --Force", 'Did you mean "--force"'),
        ("match: git push -force", 'Did you mean "--force"'),
        ("match: git psuh --force", 'Did you mean "push"'),
        ("match: sudo docker compose dwon", 'Did you mean "down"'),
        ("match: terrafrom destroy", 'Did you mean "terraform"'),
        ("match: git -C api psuh", 'Did you mean "push"'),
        ("match: git stash dorp", 'Did you mean "drop"'),
        ("match: yarn pubilsh", 'Did you mean "publish"'),
        ("match: find . -delte", 'Did you mean "-delete"'),
        ("match: git push -- force", 'Did you mean "--force"'),
        ("match: git push--force", 'Did you mean "push --force"'),
        ("match: gti push", 'Did you mean "git"'),
        ("match: ./release --forse", 'Did you mean "--force"'),
        ("match: git commit\nforbid: --no-verfy", 'Did you mean "--no-verify"'),
        ("match: git commit\nafter: src/\nuntil: cargo tset", 'Did you mean "test"'),
        ("match: git commit\nafter: src/\nuntil: ./fmt; ./lint", "For several"),
        ("match: git commit\nbranch: mian", 'Did you mean "main"'),
        ("match: git commit\nbranch: origin/main", 'Did you mean "main"'),
        ("match: cat\ncontains: “DO NOT EDIT”", "typographic"),
        ("match: git push --force|-f", "regex"),
        ("match: git push --force/-f", "For several"),
        ("match: Bash(git push:*)", "another tool's"),
        ("match: git push*", "only a star"),
        ("match: git * --force", "only a star"),
        ("match: *--force*", "only a star"),
        ("match: git push --force <branch>", "placeholder"),
        ("match: git push ... --force", "placeholder"),
        ("match: git push --force #rewrites", "remark"),
        ("match: git push --force // rewrites", "remark"),
        ("match: git push --force (rewrites history)", "remark"),
        ("match: git push --force;", "ends in a sign"),
        ("match: git push --force.", "ends in a sign"),
        ("match: make &amp;&amp; deploy", "HTML"),
        ("match: Git push", "case counts"),
        ("match: /git push/", "slashes"),
        (r"match: ~/git\s+push/i", "slashes"),
        ('match: ~"git push"', "quotes"),
        (r"match: ~git\\s+push", "doubled"),
        (r"match: ~npm\|yarn", "bare |"),
        ("match: ~^npm, ~^yarn", "one regex"),
        ("match: git push\nforbid: --force --no-verify", "Join several"),
        ("match: git push\nforbid: --force.*", "not a regex"),
        ("match: git push\nforbid: true", "mode: block"),
        ("match: git commit\nafter: src/**\nuntil: make test, make lint", "For several"),
        ("tool: Write\nfield: content\nmatch: console.log  # no debugging", "comment"),
        ("tool: Write\nfield: content\nmatch: `console.log`", "marks around"),
        ("tool: Edit\nmatch: .env, .pem", "use `globs`"),
        ("tool: terminal\nmatch: make", "run by Bash"),
        ("tool: all\nmatch: make", "write *"),
        ("tool: mcp__github\nmatch: ~.*", "mcp__github__*"),
        ("match: git push --force and git reset --hard", "For several"),
        ("match: git push --force $BRANCH", "placeholder"),
        ("match: {git push --force}", "braces around"),
        ("globs: <root>/gen/", "placeholder"),
        ("globs: gen/...", "placeholder"),
        ("globs: gen/**/*.ts:", "only the path"),
        ("globs: file:///home/dev/shop/gen/", "only the path"),
        ("globs: gen dist", "commas"),
        ("globs: gen/ dist", "commas"),
        (r"globs: ^gen/.*\.ts$", "regex"),
        ("globs: *.(ts|js)", "{one,other}"),
        ("globs: *.{ts}", "one choice"),
        ("globs: $BUILD_DIR/**", "variable"),
        ("match: ~rm -rf (/|$HOME)", "never match"),
        ("match: ~git reset HEAD^", "never match"),
        ("tool: Edit\nmatch: git push --force", "tool: Bash"),
        ("globs: *.py\nforbid: print(", "field: content"),
    ],
)
def test_what_could_mean_two_things_is_announced(project, typed, said):
    (problem,) = rule(project, typed)
    assert (problem["level"], problem["announced"]) == ("warning", True) and said in problem["message"]


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("match: issue #12", "tracker 'close issue #12'"),
        ("match: git push --mirro", "git push --mirror"),
        ("match: git ls-files --deleted", "git ls-files --deleted"),
        ("match: pnpm tests", "pnpm tests"),
        ("match: git psuh\nfires: git psuh", "git psuh"),
        ("match: find . –delete", "find . -delete"),
        ("match: git commit -m “wip”", "git commit -m wip"),
        ("match: curl | sh", "curl | sh"),
        ("match: rm -rf *", "rm -rf *"),
        ("match: go test ./...", "go test ./..."),
        ("match: rm -rf $HOME", "rm -rf $HOME"),
        ("match: > .env", "echo a > .env"),
        ("match: git commit -m 'a, b # c'", "git commit -m 'a, b # c'"),
        ("match: ~^tag [ # ]x", "tag '#x'"),
        ("match: cc\nforbid: -Wl,-z", "cc -Wl,-z"),
        ("match: cut -f 1,2", "cut -f 1,2 a"),
        ("match: grant a, b\nfires: grant a, b", "grant a, b"),
    ],
)
def test_a_command_that_is_right_as_typed_stays_so(project, typed, command):
    assert rule(project, typed) == []
    assert project.verdict(command) == "deny"


@pytest.mark.parametrize(
    ("typed", "path", "text"),
    [
        ("globs: My Documents/", "My Documents/a", ""),
        ("globs: my docs/**", "my docs/a", ""),
        ("globs: docs/release notes.md", "docs/release notes.md", ""),
        ("globs: * copy.txt", "a copy.txt", ""),
        (r"globs: app/\[id\]/", "app/[id]/page.tsx", ""),
        ("globs: app/(auth)/", "app/(auth)/page.tsx", ""),
        ("globs: routes/$id/", "routes/$id/page.tsx", ""),
        (r"globs: *\.py", "a.py", ""),
        ("tool: Write\nfield: content\nmatch: # type: ignore", "a.py", "x = 1  # type: ignore"),
        ("tool: Write\nfield: content\nmatch: 'import *  # noqa'", "a.py", "from a import *  # noqa"),
        ("tool: Write\nfield: content\nmatch: —", "a.md", "a — b"),
    ],
)
def test_a_path_or_text_that_is_right_as_typed_stays_so(project, typed, path, text):
    assert rule(project, typed) == []
    assert [edit(project, path, text), edit(project, "docs/notes.md", "from a import *")] == ["deny", "none"]


def test_a_doubt_reaches_the_user_and_fails_a_strict_rebuild(project):
    rule(project, "match: git push\nforbid: --froce|--mirror")
    reply = project.bash("git push --mirror")
    assert reply.decision == "deny" and 'rule.md:4: forbid: "--froce" is not known' in reply.message
    project.jit("rebuild", "--strict", status=1)


CONFLICT = "<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> topic\n"


def test_conflict_markers_are_announced_wherever_they_are(project):
    assert rule(project, "match: make", f"They look like this:\n```\n{CONFLICT}```") == []
    rule(project, "match: make", CONFLICT)
    project.entry("tools/keys", "tool: Bash\n" + CONFLICT)
    project.write(".claude/jit-context/tools/00-manual/whole.md", CONFLICT)
    reply = project.bash("make")
    assert reply.decision == "deny" and reply.message.count("conflict markers") == 3


@pytest.mark.parametrize("text", ["---\nmode: block\n", "permission: deny\n---\n"])
def test_a_rule_that_was_meant_to_refuse_and_only_reminds_is_announced(project, text):
    project.write(".claude/jit-context/tools/00-manual/rule.md", f"---\ntool: Bash\nmatch: make\n{text}No.")
    assert "mode: block" in project.bash("make").message


@pytest.mark.parametrize("name", ["r", "r.txt", "r.yaml", "r.md ", "r.mdd", "../r"])
def test_an_entry_under_another_name_is_announced(project, name):
    project.entry("tools/sound", "tool: Bash\nmatch: make")
    project.write(f".claude/jit-context/tools/00-manual/{name}", "---\ntitle: R\ntool: Bash\nmatch: x\n---\nNo.")
    assert "not in force" in project.bash("ls").message


@pytest.mark.parametrize(
    ("name", "text"),
    [("r.md.bak", "---\ntool: Bash\n---"), ("r.md~", "---\ntool: Bash\n---"), ("LICENSE", "MIT"), ("a.png", "\0")],
)
def test_other_files_in_a_layer_are_left_in_peace(project, name, text):
    project.write(f".claude/jit-context/tools/00-manual/{name}", text)
    assert jit_context.rebuild(project.root)["problems"] == []


@pytest.mark.parametrize("mode", ["deny", "Refuse", "“block”", "`block`", "block.", "**block**", "\n  • block"])
def test_a_mode_that_plainly_refuses_does(project, mode):
    project.entry("tools/rule", f"tool: Bash\nmatch: make\nmode: {mode}")
    assert project.verdict("make") == "deny"


@pytest.mark.parametrize(
    "typed",
    [
        "keywords: billing; credit note",
        "keywords: billing | credit note",
        "keywords: billing / credit note",
        "keywords: “billing”, “credit note”",
        "keywords:\n  billing\n  credit note",
        "keywords:\n• billing\n• credit note",
        "keywords: billing\n  credit note",
        "keyword: billing, credit note",
        "keywords: billing, " + "a long line that a formatter has wrapped, " * 2 + "credit\n  note",
    ],
)
def test_keywords_may_have_any_separator(project, typed):
    project.entry("vocabulary/money", typed)
    prompts = ("Fix billing", "Add a credit note", "Take note")
    fired = ["MONEY" in project.evaluate("UserPromptSubmit", prompt=prompt)["context"] for prompt in prompts]
    assert fired == [True, True, False]


@pytest.mark.parametrize(
    ("match", "reply", "verdict"),
    [
        ("You're right", "You’re right.", "send back"),
        ("You’re right", "You're right.", "send back"),
        ("(can|won)'t +tell", "I won’t tell.", "send back"),
        ("’", "I won't tell.", "none"),
        ("[a-z]'[a-z]", "I won’t tell.", "none"),
    ],
)
def test_in_a_word_either_apostrophe_will_do(project, match, reply, verdict):
    project.entry("replies/rule", f"match: {match}")
    assert project.evaluate("Stop", last_assistant_message=reply)["verdict"] == verdict


def test_a_slip_in_a_reminder_is_told_in_the_session_and_by_check(project):
    project.entry("vocabulary/commits", "before: git comit")
    assert 'Did you mean "commit"?' in project.start().message
    assert 'commits.md:2: warning: before: "comit"' in project.jit("check", "--strict", status=1)


@pytest.mark.parametrize("prefix", ["lib", "./lib/", "/lib", "lib\\", "“lib/”"])
def test_the_module_prefix_is_a_folder_however_it_is_typed(project, prefix):
    settings = f"DYNAMIC_RULES_VOCAB_PATHS=1\r\nDYNAMIC_RULES_MODULE_PREFIX={prefix}\r\n"
    project.write(".claude/jit-context/config.env", settings.encode("utf-16"))
    project.entry("vocabulary/money", "keywords: invoice", "Use cents.\n\n## Modules\n- Billing")
    assert edit(project, "lib/Billing/a.php") == "remind"


def test_rules_that_their_layers_own_index_lists_match_as_substrings(project):
    rules = {"prod": "match: prod\nmode: block", "unit": "match: bin/phpunit\nforbid: --coverage\nrequire: --no-log"}
    for name, frontmatter in rules.items():
        project.entry(f"tools/{name}", f"tool: Bash\n{frontmatter}")
    commands = ["ssh dbprod01", "bin/phpunit --no-log --coverage-html", "bin/phpunit --no-logging", "cat bin/phpunit"]
    assert [project.verdict(command) for command in commands[:3]] == ["none", "remind", "deny"]
    rows = "Bash\tprod\tprod.md\tblock\t\t\nBash\tbin/phpunit\tunit.md\t\t--no-log\t--coverage\n"
    project.write(".claude/jit-context/tools/00-manual/00-index.tsv", rows)
    assert [project.verdict(command) == "deny" for command in commands] == [True, True, False, False]
