import shutil

import pytest

PROMPT = "Please get this release out to our customers"


def skill(base, name, description, more=""):
    file = base / "skills" / name / "SKILL.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"---\nname: {name}\ndescription: {description}\n{more}---\nSteps.\n")
    return file


def names(project, layer="*"):
    return sorted(path.stem for path in project.tree.glob(f"vocabulary/{layer}/*.md"))


@pytest.fixture
def skills(project, home):
    skill(project.root / ".claude", "deploy", "Ships a build to production")
    skill(home / ".claude", "notes", "Writes release notes")
    project.jit("generate", "skills")


def test_skills_are_read_only_when_asked_for(project, home):
    skill(home / ".claude", "notes", "Writes release notes")
    project.jit("generate", status=1)
    project.start()
    assert names(project) == []


def test_both_hosts_skills_are_found_and_the_users_stay_out_of_git(project, home, tmp_path):
    project.git("init")
    project.write(".gitignore", "scratch/\n")
    for base, name in {".claude": "deploy", ".agents": "review", ".codex": "scratch"}.items():
        skill(project.root / base, name, ">\n  Does: one\n  thing", "metadata:\n  author: x\n")
    for base, name in {"claude": "notes", "codex": "slides", "home/.agents": "mail", "home/.claude": "unused"}.items():
        skill(tmp_path / base, name, "Does a thing")
    skill(tmp_path / "codex", "deploy", "The same name again")
    skill(tmp_path / "codex", "by-hand", "Only when typed", "disable-model-invocation: true\n")
    project.jit(
        "generate", "skills", env={"CLAUDE_CONFIG_DIR": f"{tmp_path}/claude", "CODEX_HOME": f"{tmp_path}/codex"}
    )
    assert names(project, "40-skills") == ["deploy", "review"]
    assert names(project, "40-skills-private") == ["mail", "notes", "scratch", "slides"]
    assert "private" not in project.git("status", "--porcelain", "-uall")


def test_a_sure_winner_is_named_at_once_and_once(project, skills, jev):
    jev.scores = {"Ships a build": 0.95}
    context = project.prompt(PROMPT).context
    assert context.count("<skill_relevance>") == 1 and '"deploy" (.claude/skills/deploy/SKILL.md)' in context
    assert len(jev.requests) == 1
    assert not project.prompt(PROMPT).context


def test_a_close_race_gets_a_second_look(project, skills, jev):
    jev.scores, jev.choice = {"Ships a build": 0.8, "release notes": 0.75}, "release notes"
    context = project.prompt(PROMPT).context
    assert context.count("<skill_relevance>") == 1 and '"notes" (~/.claude/skills/notes/SKILL.md)' in context
    assert len(jev.requests) == 2


def test_a_weak_fit_is_not_named(project, skills, jev):
    jev.scores = {"Ships a build": 0.65}
    assert not project.prompt(PROMPT).context


def test_slash_commands_short_prompts_and_edits_ask_nothing(project, skills, jev):
    jev.scores = {"Ships a build": 0.95}
    replies = [project.prompt("/review the build for production"), project.prompt("x" * 9 + " " + "x" * 9)]
    replies.append(project.edit("deploy/production/build-settings.yaml"))
    assert not any(reply.context for reply in replies) and not jev.requests
    assert '"deploy"' in project.prompt("/srv/shop needs the new build").context


def test_the_list_follows_the_skills_at_the_start_of_a_session(project, home, skills):
    shutil.rmtree(home / ".claude/skills/notes")
    skill(home / ".codex", "slides", "Draws quarterly slides")
    project.start()
    assert names(project) == ["deploy", "slides"]
    assert '"slides"' in project.prompt("I want some quarterly slides for Monday").context
    shutil.rmtree(project.tree / "vocabulary/40-skills-private")
    project.start()
    assert names(project) == ["deploy", "slides"]


def test_nothing_is_written_while_no_skill_has_changed(project, skills):
    (project.tree / "vocabulary/40-skills/deploy.md").unlink()
    project.start()
    assert names(project) == ["notes"]


def test_a_bad_skill_is_announced_once_and_the_others_stay(project, skills, tmp_path):
    (project.root / ".claude/skills/linked").symlink_to(skill(tmp_path, "outside", "Secret").parent)
    assert ".claude/skills/linked/SKILL.md: It is outside the project" in project.start().message
    assert not project.start().message
    assert names(project) == ["deploy", "notes"]


def test_trouble_in_writing_is_told_and_the_session_goes_on(project, home, skills):
    project.entry("vocabulary/rules", "always: true")
    shutil.rmtree(project.tree / "vocabulary/40-skills-private")
    (project.tree / "vocabulary/40-skills-private").symlink_to(home)
    skill(home / ".claude", "slides", "Draws slides")
    reply = project.start()
    assert "The list of skills could not be updated" in reply.message and "RULES" in reply.context
    assert not list(home.glob("*.md"))


def test_removed_skills_do_not_come_back(project, home, skills):
    project.jit("generate", "skills", "--remove")
    skill(home / ".claude", "slides", "Draws slides")
    project.start()
    assert names(project) == []
