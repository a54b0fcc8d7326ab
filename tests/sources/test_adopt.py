import shutil

import pytest

FILLER = "This sentence only makes the section long enough to be worth an entry of its own. " * 6
ROOT = f"""\
# Shop

A web shop.

## Packages

Never use `pip install`.

There is one lock file, which `uv add` keeps. {FILLER}

## Dunning

Dunning letters chase overdue invoices through the reminder mailer. {FILLER}
"""
WEB = f"""\
# Web

## Styling

- Never run `npm publish`.
- Colours are tokens in `theme.css`. {FILLER}

## Storybook

Storybook stories document each widget variant. Start it with `npm run storybook`. {FILLER}
"""


def commit(project, subject="Change"):
    project.git("add", "-A")
    project.git("commit", "-qm", subject)


def snapshot(project):
    files = [path for path in project.root.rglob("*.md") if ".git" not in path.parts]
    return {path.relative_to(project.root).as_posix(): path.read_bytes() for path in files}


def text_of(project, file):
    return (project.root / file).read_text()


@pytest.fixture
def shop(project):
    shutil.rmtree(project.root / ".claude")
    project.git("init", "-q")
    for file, text in {
        "AGENTS.md": ROOT,
        "web/AGENTS.md": WEB,
        "web/theme.css": "",
        "web/a.ts": "",
        "a.py": "",
    }.items():
        project.write(file, text)
    commit(project, "Start")
    return project


def test_the_originals_shrink_and_every_line_has_a_place(shop):
    output = shop.jit("adopt")
    root, web = text_of(shop, "AGENTS.md"), text_of(shop, "web/AGENTS.md")
    assert "## Packages\n\nNever use `pip install`." in root and "`dunning.md`: Dunning" in root and FILLER not in root
    assert web.count("\n") == 1 and (shop.root / web.split("`")[1]).is_file()
    kept = b"\n".join(snapshot(shop).values()).decode().splitlines()
    assert {line.rstrip() for line in (ROOT + WEB).splitlines()} <= {line.rstrip() for line in kept}
    assert "jit init" in output and output.splitlines()[-1].startswith("Context for a typical commit")
    shop.jit("check", "--strict")


def test_duties_come_in_their_folder_and_topics_when_they_are_needed(shop):
    shop.jit("adopt")
    assert not shop.start().context and not shop.read("a.py").context
    assert not shop.bash("npm run storybook").context
    duties = shop.read("web/a.ts").context
    assert "## Styling\n\n- Never run `npm publish`." in duties and "- Storybook" in duties and FILLER not in duties
    topic = shop.edit("web/theme.css").context
    assert "Colours are tokens" in topic and "npm publish" not in topic
    assert "widget variant" in shop.bash("cd web && npm run storybook").context
    assert "one lock file" in shop.bash("pip install rich").context
    assert "reminder mailer" in shop.prompt("Why do dunning letters skip overdue invoices?").context


def test_rules_are_drafted_in_shadow_and_hold_once_enforced(shop):
    project_files = {"gen/a.py": "", "uv.lock": "", "repros/1.py": ""}
    duties = """\
- Never edit `gen/` by hand, and do not modify `uv.lock`.
- **Never amend commits** (`--amend`).
- Do not push to `main`. Never commit directly to `main`.
- DO NOT delete files from `repros/`.
- FORBIDDEN: `uv pip install`, `@latest` syntax
- Never run `prisma db push`. Always use `pnpm`, not `yarn`.
- Always run `just fmt` before you commit. You must run `just test` before you finish.
- Never use `print` or `eval()`. Do not change `a.py` defaults without asking. Never run `make` on a laptop.
"""
    for file, text in (project_files | {"AGENTS.md": f"{ROOT}\n## Rules\n\n{duties}"}).items():
        shop.write(file, text)
    commit(shop)
    assert sorted(rule["title"] for rule in shop.json("adopt")["rules"]) == [
        "No committing to main",
        "No deleting repros/",
        "No edits to gen/",
        "No edits to uv.lock",
        "No git commit --amend",
        "No pip install",
        "No prisma db push",
        "No pushing to main",
        "No uv pip install",
        "No yarn",
        "just fmt before git commit",
        "just test before finishing",
        "web: No npm publish",
    ]
    shop.jit("dry-run", "--strict")
    assert not shop.bash("pip install rich").decision
    for path in shop.tree.glob("tools/45-adopted/**/*.md"):
        path.write_text(path.read_text().replace(", shadow", ""))
    shop.jit("rebuild")
    commands = {"pip install rich": True, "cd web && npm publish": True, "npm publish": False, "rm repros/1.py": True}
    assert {command: shop.verdict(command) == "deny" for command in commands} == commands


def test_a_second_run_changes_nothing_and_a_later_one_takes_in_only_what_was_added(shop):
    shop.jit("adopt")
    first = snapshot(shop)
    assert "nothing to take in" in shop.jit("adopt") and snapshot(shop) == first
    commit(shop)
    (shop.tree / "tools/45-adopted/no-pip-install.md").unlink()
    duties = shop.tree / "paths/45-adopted/web/duties.md"
    duties.write_text(duties.read_text().replace("Never run", "Please never run"))
    shop.write("web/AGENTS.md", text_of(shop, "web/AGENTS.md") + f"\nAlways use rem.\n\n## Routing\n\n{FILLER}\n")
    shop.write("AGENTS.md", text_of(shop, "AGENTS.md") + f"\n## Refunds\n\nNever run `make refund`.\n\n{FILLER}Slow.\n")
    commit(shop)
    report = shop.json("adopt")
    assert [rule["title"] for rule in report["rules"]] == ["No make refund"]
    assert snapshot(shop)["web/AGENTS.md"] == first["web/AGENTS.md"]
    assert "`refunds.md`" in text_of(shop, "AGENTS.md") and text_of(shop, "AGENTS.md").count("jit:begin") == 1
    body = duties.read_text()
    assert "Please never run" in body and "---\nAlways use rem." in body and body.endswith("- Storybook\n- Routing\n")


def test_originals_that_git_has_put_back_are_not_taken_in_twice(shop):
    shop.jit("adopt")
    first = snapshot(shop)
    shop.git("checkout", ".")
    shop.jit("adopt")
    assert snapshot(shop) == first


@pytest.mark.parametrize("slip", ["edited", "staged", "hidden", "ignored"])
def test_nothing_changes_unless_git_can_undo_it_and_share_it(shop, slip):
    if slip == "hidden":
        shop.git("update-index", "--assume-unchanged", "web/AGENTS.md")
    shop.write(*((".gitignore", ".claude/\n") if slip == "ignored" else ("web/AGENTS.md", WEB + "More.\n")))
    if slip == "staged":
        shop.git("add", "-A")
    before = snapshot(shop)
    assert (".gitignore" if slip == "ignored" else "web/AGENTS.md") in shop.jit("adopt", status=2)
    assert snapshot(shop) == before and not shop.tree.exists()


def test_a_dry_run_shows_the_plan_and_writes_nothing(shop):
    output = shop.jit("adopt", "--dry-run")
    assert "vocabulary/45-adopted/web/storybook.md" in output and "No pip install" in output
    assert not shop.git("status", "--porcelain", "--ignored")


def test_links_imports_and_copies_are_one_text(shop):
    (shop.root / "CLAUDE.md").symlink_to("AGENTS.md")
    shop.write("GEMINI.md", "@AGENTS.md\n")
    shop.write("web/CLAUDE.md", "@AGENTS.md\n\nSee @notes.txt too.\n\nAlways think first.\n")
    shop.write("web/notes.txt")
    shop.write("web/GEMINI.md", WEB)
    (shop.root / "admin").mkdir()
    (shop.root / "admin/AGENTS.md").symlink_to("../.github/AGENTS.md")
    shop.write(".github/AGENTS.md", "Pin every action.\n")
    commit(shop)
    shop.jit("adopt")
    assert (shop.root / "CLAUDE.md").is_symlink() and text_of(shop, "GEMINI.md") == "@AGENTS.md\n"
    assert text_of(shop, "web/CLAUDE.md").startswith("@AGENTS.md\n\nSee @notes.txt too.\n\nMoved to")
    context = shop.read("web/theme.css").context
    assert [context.count(text) for text in ("npm publish", "Colours are", "think first", "@notes")] == [1, 1, 1, 0]
    assert "Pin every" in shop.read("admin/a.py").context
    assert "Pin every" in shop.read(".github/ci.yml", session_id="another").context


def test_line_ends_are_kept_and_a_file_that_cannot_be_read_is_named(shop):
    shop.write("AGENTS.md", "\ufeff" + ROOT.replace("\n", "\r\n"))
    shop.write("api/AGENTS.md", "Never guess.".encode("utf-16"))
    commit(shop)
    assert "Left alone: api/AGENTS.md" in shop.jit("adopt")
    root = snapshot(shop)["AGENTS.md"]
    assert root.startswith(b"\xef\xbb\xbf# Shop\r\n") and b"\n" not in root.replace(b"\r\n", b"")


def test_without_git_or_instructions_it_says_what_is_missing(project):
    assert "git repository" in project.jit("adopt", status=2)
    project.git("init", "-q")
    assert "tracks no AGENTS.md" in project.jit("adopt", status=2)


def test_replaying_commits_counts_what_the_hooks_really_add(shop):
    shop.write("web/a.ts", "changed")
    commit(shop, "Tidy up")
    shop.jit("adopt")
    added = [shop.start(), shop.prompt("Tidy up"), shop.read("web/a.ts"), shop.edit("web/a.ts")]
    after = text_of(shop, "AGENTS.md") + text_of(shop, "web/AGENTS.md") + "".join(reply.context for reply in added)
    [row] = shop.json("replay", "--commits", 1)["commits"]
    assert (row["subject"], row["before"], row["after"]) == ("Tidy up", len(ROOT + WEB), len(after))
    commit(shop, "Adopt")
    assert shop.json("replay", "--commits", 2)["commits"][1] == row
    assert "Tidy up" in shop.jit("replay", "--commits", 2)


def test_a_nested_topic_that_fits_the_prompt_comes_once_the_work_is_in_its_folder(shop):
    shop.jit("adopt")
    assert not shop.prompt("Add storybook stories for each widget variant").context
    assert not shop.read("a.py").context
    assert "widget variant" in shop.read("web/a.ts").context
