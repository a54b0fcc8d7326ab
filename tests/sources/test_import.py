import pytest


def rule(project, file, frontmatter, body="BODY"):
    return project.write(file, f"---\n{frontmatter}\n---\n{body}\n")


def imported(project, *options, status=0):
    """The notes, by file. Whatever was written must build."""
    report = project.json("import", *options, status=status)
    assert not report["rebuild"] or not report["rebuild"]["refused"]
    notes = {}
    for note in (note for source in report["sources"] for note in source["notes"]):
        notes[note["file"]] = f"{notes.get(note['file'], '')}{note['kind']}: {note['message']}\n"
    return notes


def call(project, tool, **given):
    return project.evaluate("PreToolUse", tool_name=tool, tool_input=given)


def read(project, path):
    return call(project, "Read", file_path=str(project.root / path))["context"]


def hookify(project, name, frontmatter):
    return rule(
        project, f".claude/hookify.{name}.local.md", f"name: {name}\nenabled: true\n{frontmatter}", name.upper()
    )


def conditions(*rows):
    return "conditions:\n" + "\n".join(f"  - field: {a}\n    operator: {b}\n    pattern: {c}" for a, b, c in rows)


PATH_RULES = [
    (".claude/rules/api/style.md", 'paths:\n  - "src/api/**/*.ts"', "src/api/v1/a.ts", "src/a.ts"),
    (".claude/rules/comma.md", "paths: lib/*.rb, *.rake", "tasks/db.rake", "a.rb"),
    (
        ".cursor/rules/bare.mdc",
        "description: Note: it lies\nglobs: **/*.go,**/*.mod\nalwaysApply: false",
        "go.mod",
        "a",
    ),
    (".cursor/rules/flow.mdc", 'globs: ["*.{c,h}", "Makefile"]', "x/a.h", "a.cc"),
    (".cursor/rules/readme.mdc", "globs: *.sql", "db/a.sql", "a.db"),
    ("web/.cursor/rules/bare.mdc", "globs: *.vue, src/*.js", "web/a/b.vue", "a/b.vue"),
    ("api/.cursor/rules/all.mdc", "alwaysApply: true", "api/x", "x"),
    (".github/instructions/ts.instructions.md", "applyTo: '**/*.{ts,tsx}, docs/**'", "a/b.tsx", "a/b.js"),
    (".kiro/steering/ui.md", 'inclusion: fileMatch\nfileMatchPattern: ["ui/**/*.css"]', "ui/a.css", "a.css"),
    (".clinerules/api.md", "paths:\n  - api2/**", "api2/a.py", "a.py"),
    (".clinerules/more/ui.txt", "paths: *.scss, *.less", "a/b.less", "a.sass"),
    (".windsurf/rules/tests.md", "trigger: glob\nglobs: *.test.kt,*.spec.kt", "a/b.spec.kt", "a/b.kt"),
    (".devin/rules/tf.md", "trigger: glob\nglobs: **/*.tf", "a/b.tf", "a/b.tfvars"),
    (".agents/skills/db/SKILL.md", "triggers:\n- db\npaths:\n- migrations/", "db/migrations/1.py", "db/1.py"),
]


def test_path_rules_fire_where_their_globs_say(project):
    for file, frontmatter, *_ in PATH_RULES:
        rule(project, file, frontmatter, f"<{file}>")
    imported(project)
    for file, _, fires, quiet in PATH_RULES:
        assert f"<{file}>" in read(project, fires), file
        assert f"<{file}>" not in read(project, quiet), file


def test_rules_without_globs_become_always_judged_or_keyword_entries(project):
    rule(project, ".cursor/rules/a.mdc", "globs:\nalwaysApply: true", "ALWAYS-1")
    project.write(".cursorrules", "ALWAYS-2")
    project.write(".github/copilot-instructions.md", "ALWAYS-3")
    project.write(".kiro/steering/product.md", "ALWAYS-4")
    rule(project, ".openhands/microagents/repo.md", "type: repo", "ALWAYS-5")
    rule(project, ".cursor/rules/c.mdc", "globs: *.sql\nalwaysApply: true", "ALWAYS-6")
    project.write(".clinerules", "ALWAYS-7")
    project.write(".windsurfrules", "ALWAYS-8")
    rule(project, ".windsurf/rules/a.md", "trigger: always_on\nglobs: *.py", "ALWAYS-9")
    rule(project, ".windsurf/rules/b.md", "trigger: model_decision\ndescription: Warehouse pallets", "JUDGED-3")
    rule(project, ".cursor/rules/b.mdc", "description: Refunds and chargebacks\nglobs: []", "JUDGED-1")
    rule(project, ".kiro/steering/c.md", "inclusion: auto\nname: c\ndescription: Parcel couriers", "JUDGED-2")
    rule(project, ".openhands/skills/k.md", "triggers:\n- kubernetes\n- /design", "KEYWORD")
    assert "lacks /design" in imported(project)[".openhands/skills/k.md"]
    start = project.start().context
    assert start.count("ALWAYS-") == 9 and "JUDGED" not in start
    for prompt, body in {
        "refund a chargeback": "JUDGED-1",
        "parcel courier": "JUDGED-2",
        "warehouse pallets": "JUDGED-3",
        "kubernetes": "KEYWORD",
    }.items():
        assert body in project.prompt(prompt).context
    assert not project.evaluate("UserPromptSubmit", prompt="design a page")["context"]


SAID = [
    (".claude/rules/scoped.md", "paths: src/**", "loads twice"),
    (".claude/rules/plain.md", "description: x", "left alone: It has no `paths`"),
    (".cursor/rules/all.mdc", "globs: **/*", "matches everything"),
    (".cursor/rules/manual.mdc", "alwaysApply: false", "left out: It has no trigger"),
    (".cursor/rules/minus.mdc", "globs: !*.py", "left out: globs: it only excludes"),
    (".cursor/rules/twice.mdc", "globs: a\nglobs: b", "left out: Line 3"),
    (".github/instructions/a.instructions.md", "applyTo: a\nexcludeAgent: code-review", "`excludeAgent`"),
    (".kiro/steering/manual.md", "inclusion: manual", "left out"),
    (".windsurf/rules/manual.md", "trigger: manual\nglobs: *.py", "left out: It applies only when"),
    (".clinerules/never.md", "paths: []", "Cline never applies it"),
    (".clinerules/workflows/release.md", "description: x", "left out: It is a workflow"),
    (".clinerules/hooks/PreToolUse", "a: b", "left out: It is a hook"),
    (".kiro/steering/typo.md", "inclusion: sometimes", '"sometimes" is not known'),
    (".agents/skills/slash.md", "triggers: [/design]", "left out: Its only triggers are slash commands"),
    (".agents/skills/plain/SKILL.md", "description: x", "`jit generate skills`"),
    (".claude/hookify.off.local.md", "enabled: false\npattern: x", "switched off"),
    (".claude/hookify.back.local.md", "event: bash\npattern: (a)\\1", "back-reference"),
    (".claude/hookify.old.local.md", "event: file\n" + conditions(("old_text", "contains", "x")), "`old_text`"),
    (".claude/hookify.log.local.md", "event: stop\n" + conditions(("transcript", "contains", "x")), "`transcript`"),
    (".claude/hookify.rich.local.md", "event: prompt\npattern: \\d+ rows", "cannot be said as plain words"),
    (".claude/hookify.flat.local.md", "event: bash\nconditions: rm", "each needs a `field`"),
]


def test_what_is_not_carried_over_as_it_was_is_said(project):
    for file, frontmatter, _ in SAID:
        rule(project, file, frontmatter)
    notes = imported(project)
    for file, _, said in SAID:
        assert said in notes[file]
    assert len(list(project.tree.glob("*/*/*.md"))) == 3


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf---\r\nglobs: *.py\r\n---\r\nBODY",
        b"\n\n--- \nGlobs:\t'*.py'  # all\n---\nBODY",
        "---\r\nglobs: *.py\r\n---\r\nBODY café".encode("utf-16"),
        "---\nglobs: *.py\n---\nBODY “café”".encode("cp1252"),
    ],
)
def test_rules_are_read_however_they_were_saved(project, data):
    project.write(".cursor/rules/a.mdc", data)
    imported(project)
    assert "BODY" in read(project, "a.py")


def test_unreadable_rules_are_named_and_links_out_are_not_followed(project, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/secret.md").write_text("SECRET")
    project.write(".cursor/rules/wide.mdc", "---\nglobs: a\n---\nx".encode("utf-16-le"))
    project.write(".cursor/rules/open.mdc", "---\nglobs: a\nx")
    (project.root / ".kiro").mkdir()
    (project.root / ".kiro/steering").symlink_to(tmp_path / "rules")
    notes = imported(project, status=1)
    assert "Save it as UTF-8" in notes[".cursor/rules/wide.mdc"]
    assert "never closed" in notes[".cursor/rules/open.mdc"]
    assert "outside the project" in notes[".kiro/steering/secret.md"]
    assert not list(project.tree.glob("*/*/*.md"))


def test_a_dry_run_writes_nothing(project):
    rule(project, ".cursor/rules/a.mdc", "globs: *.py")
    assert "paths/40-cursor/a.md" in project.jit("import", "--dry-run")
    assert not list(project.tree.iterdir())


def test_importing_again_follows_the_original_and_outlives_it(project):
    rule(project, ".cursor/rules/a.mdc", "alwaysApply: true")
    imported(project)
    original = rule(project, ".cursor/rules/a.mdc", "globs: *.py", "NEW")
    source = project.json("import")["sources"][0]
    assert (source["written"], source["removed"]) == (["paths/40-cursor/a.md"], ["vocabulary/40-cursor/a.md"])
    original.unlink()
    source = project.json("import")["sources"][0]
    assert source["unchanged"] == ["paths/40-cursor/a.md"] and source["notes"][0]["kind"] == "no original"
    assert "NEW" in read(project, "a.py")


def test_nothing_to_import_points_to_adopting(project):
    assert "jit adopt" in project.jit("import", status=1)


def test_hookify_command_rules_keep_their_meaning(project):
    project.write(".gitignore", "*.local.md\n")
    hookify(project, "rm", 'event: bash\naction: block\npattern: "rm\\s+-rf"')
    hookify(project, "share", 'event: bash\naction: block\npattern: "C:\\\\temp"')
    hookify(project, "chmod", "event: bash\npattern: chmod\\s+777")
    rows = ("command", "contains", "git push"), ("command", "regex_match", "main|master")
    hookify(project, "push", "event: bash\naction: block\n" + conditions(*rows, ("command", "not_contains", "--dry")))
    imported(project)
    verdicts = {
        "RM  -rf build": "deny",
        "echo 'rm -rf'": "none",
        "del 'C:\\temp'": "deny",
        "chmod 777 x": "remind",
        "git checkout main && git push": "deny",
        "git push origin topic": "none",
        "git push --dry-run origin main": "none",
    }
    assert {command: project.verdict(command) for command in verdicts} == verdicts


@pytest.mark.parametrize(
    ("operator", "pattern", "refused", "passed"),
    [
        ("regex_match", r"\.tsx?$", ["a.ts", "src/b.tsx"], ["a.js", "a.tsv"]),
        ("regex_match", r"src/.*\.(py|rb)$", ["src/a.py", "x/src/a/b.rb"], ["lib/a.py", "src/a.pyc"]),
        ("contains", "/api/", ["api/a", "x/api/b/c"], ["rapid/a"]),
        ("ends_with", ".env", [".env", "x/prod.env"], [".env.example"]),
        ("not_contains", "test", ["src/a.js"], ["tests/a.js", "a.test.js"]),
    ],
)
def test_hookify_content_rules_hold_only_in_their_files(project, operator, pattern, refused, passed):
    rows = ("file_path", operator, pattern), ("new_text", "regex_match", r"console\.log\(.*secret")
    hookify(project, "log", "event: file\naction: block\n" + conditions(*rows))
    imported(project)

    def verdict(path, text="console.log(secret)"):
        return call(project, "Write", file_path=str(project.root / path), content=text)["verdict"]

    assert [path for path in refused + passed if verdict(path) == "deny"] == refused
    assert verdict(refused[0], "console.log(1)\nsecret") == "none"


def test_hookify_path_and_prompt_rules_fire(project):
    hookify(project, "env", "event: file\naction: block\n" + conditions(("file_path", "regex_match", r"\.env$")))
    hookify(project, "ship", "event: prompt\npattern: \\bdeploy\\s+to (prod|staging)")
    imported(project)
    assert project.edit(".env").decision == "deny" and not project.read(".env").decision
    assert "SHIP" in project.prompt("Deploy to staging").context


def test_a_hookify_rule_on_any_prompt_comes_with_each(project):
    hookify(project, "brief", "event: prompt\npattern: .*")
    imported(project)
    assert "BRIEF" in project.prompt("Hello").context and "BRIEF" in project.prompt("Again").context


def test_hookify_stop_rules_send_the_agent_back(project):
    hookify(project, "sorry", "event: stop\naction: block\npattern: should work")
    hookify(
        project, "run", "event: stop\naction: block\n" + conditions(("transcript", "not_contains", "pytest|npm test"))
    )
    assert "until pytest or npm test runs" in imported(project)[".claude/hookify.run.local.md"]
    assert "SORRY" in project.stop("It should work.").reason
    assert not project.stop().decision
    project.edit("a.py", event="PostToolUse", tool_response={})
    assert "RUN" in project.stop().reason
    project.bash("pytest -q", event="PostToolUse", tool_response={})
    assert not project.stop().decision


def test_a_hookify_pattern_for_all_events_holds_for_commands_and_written_text(project):
    hookify(project, "key", "event: all\naction: block\npattern: AKIA[0-9A-Z]{4}")
    assert "not prompts" in imported(project)[".claude/hookify.key.local.md"]
    assert project.verdict("export KEY=AKIA12AB") == "deny"
    assert project.edit("a.py", "key = 'AKIA12AB'").decision == "deny"
    assert project.verdict("ls") == "none"


def test_a_hookify_block_on_text_sees_an_echo_and_one_on_a_command_says_that_it_does_not(project):
    hookify(project, "key", "event: bash\naction: block\npattern: AKIA[0-9A-Z]{4}")
    hookify(project, "rm", "event: bash\naction: block\npattern: rm\\s+-rf")
    assert "scope: text" in imported(project)[".claude/hookify.rm.local.md"]
    assert project.verdict("echo AKIA12AB > f") == "deny"


def test_a_hookify_file_without_local_in_its_name_is_found(project):
    rule(project, ".claude/hookify.r.md", "event: bash\naction: block\npattern: shred")
    assert "only now" in imported(project)[".claude/hookify.r.md"]
    assert project.verdict("shred a") == "deny"


def test_losses_come_before_routine_notes(project):
    for number in range(45):
        rule(project, f".cursor/rules/a{number}.mdc", "globs: **/*")
    rule(project, ".cursor/rules/z.mdc", "alwaysApply: false")
    assert project.jit("import").splitlines()[1].startswith("  left out: .cursor/rules/z.mdc")


def test_a_rule_trimmed_to_a_stub_keeps_its_entry_until_forced(project):
    rule(project, ".cursor/rules/a.mdc", "globs: *.py", "Money is integer cents, rounded once.")
    imported(project)
    rule(project, ".cursor/rules/a.mdc", "globs: *.py", "See jit.")
    assert "--force" in imported(project)["paths/40-cursor/a.md"]
    assert "integer cents" in read(project, "a.py")
    imported(project, "--force")
    assert "integer cents" not in read(project, "a.py")


def test_removing_takes_out_every_import_but_an_only_copy(project):
    rule(project, ".cursor/rules/a.mdc", "globs: *.py", "Use tabs.")
    gone = rule(project, ".cursor/rules/b.mdc", "globs: *.go", "Wrap errors with context.")
    imported(project)
    gone.unlink()
    assert "only copy" in imported(project, "--remove")["paths/40-cursor/b.md"]
    assert [path.name for path in project.tree.glob("*/*/*.md")] == ["b.md"]
    imported(project, "--remove", "--force")
    assert not list(project.tree.glob("*/*/*.md"))


def test_a_similar_rule_is_no_copy(project):
    gone = rule(project, ".cursor/rules/a.mdc", "globs: *.py", "Never run migrations against production.")
    rule(project, ".cursor/rules/b.mdc", "globs: *.py", "Never run migrations against staging.")
    changed = rule(project, ".cursor/rules/c.mdc", "globs: *.py", "Always round up.")
    rule(project, ".cursor/rules/d.mdc", "globs: *.py", "Always round up.")
    imported(project)
    gone.unlink()
    changed.write_text(changed.read_text().replace("up", "down"))
    imported(project, "--remove")
    assert sorted(path.name for path in project.tree.glob("*/*/*.md")) == ["a.md", "c.md"]


def test_following_an_edited_original_keeps_the_text_that_it_replaces(project):
    rule(project, ".cursor/rules/a.mdc", "globs: *.py", "Never migrate production.")
    imported(project)
    rule(project, ".cursor/rules/a.mdc", "globs: *.py", "Never migrate staging.")
    copy = imported(project)["paths/40-cursor/a.md"].split()[-1].rstrip(".")
    assert "staging" in read(project, "a.py") and "production" in (project.root / copy).read_text()


def test_an_entry_outlives_an_original_that_no_longer_gives_one(project):
    rule(project, ".claude/rules/a.md", "paths: src/**", "Money is integer cents.")
    imported(project)
    project.write(".claude/rules/a.md", "Moved.")
    imported(project)
    assert "integer cents" in read(project, "src/a.py")


def test_a_manual_rule_that_is_imported_by_name_comes_by_its_name(project):
    rule(project, ".cursor/rules/release-steps.mdc", "alwaysApply: false", "You must tag first.")
    imported(project, ".cursor/rules/release-steps.mdc")
    assert not project.start().context and "tag first" in project.prompt("Follow @release-steps").context
    imported(project, "--remove")
    assert not list(project.tree.glob("*/*/*.md"))


def committed_text(project):
    project.git("add", "-A")
    return project.git("diff", "--cached")


def test_what_git_ignores_stays_ignored(project, home):
    project.git("init")
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("mine.mdc\n")
    project.write(".gitignore", "*.local.md\n/notes/\n")
    hookify(project, "private", "event: bash\naction: block\npattern: shred")
    rule(project, ".cursor/rules/mine.mdc", "globs: *.py", "PRIVATE-1")
    rule(project, ".cursor/rules/ours.mdc", "globs: *.py", "SHARED")
    (project.root / ".cursor/rules/link.mdc").symlink_to(rule(project, "notes/a.md", "globs: *.py", "PRIVATE-2"))
    project.write("CLAUDE.local.md", "Never share PRIVATE-3.\n")
    imported(project)
    imported(project, "CLAUDE.local.md")
    assert project.verdict("shred a") == "deny" and read(project, "a.py").count("PRIVATE") == 2
    assert "PRIVATE" not in committed_text(project) and committed_text(project).count("SHARED") == 2
    imported(project, "--remove")
    assert not list(project.tree.glob("*/4*"))


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_entry_follows_its_original_into_privacy_unless_it_was_committed(project, is_committed):
    project.git("init")
    hookify(project, "a", "event: bash\naction: block\npattern: shred")
    imported(project)
    project.write(".gitignore", "*.local.md\n")
    if is_committed:
        committed_text(project)
    imported(project)
    layers = [path.parent.name for path in project.tree.glob("*/*/*.md")]
    assert layers == ["40-hookify" if is_committed else "40-hookify-private"]


def test_switching_a_hookify_rule_off_takes_its_entries_out(project):
    for enabled, entries in (("true", 2), ("false", 0)):
        rule(project, ".claude/hookify.a.local.md", f"enabled: {enabled}\nevent: all\npattern: shred", "")
        imported(project)
        assert len(list(project.tree.glob("*/*/*.md"))) == entries
