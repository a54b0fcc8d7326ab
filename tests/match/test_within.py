"""`within`, and the `globs` and `command` that let a call fire a vocabulary entry."""

import pytest


@pytest.fixture
def shop(project):
    project.write("web/src/a.ts")
    project.write("api/a.py")
    return project


def test_a_rule_holds_only_for_what_is_run_or_touched_in_its_folder(shop):
    shop.entry("tools/no-yarn", "tool: Bash\nmatch: yarn add\nwithin: /web/\nmode: block")
    verdicts = {
        "cd web/src && yarn add x": "deny",
        "yarn add x": "none",
        "ls web/src; cd api && yarn add x": "none",
    }
    assert {command: shop.verdict(command) for command in verdicts} == verdicts
    assert shop.bash("yarn add x", cwd=shop.root / "web").decision == "deny"


def test_what_a_prompt_fires_waits_until_the_work_reaches_its_folder(shop):
    shop.entry("vocabulary/tokens", "keywords: colour tokens\nwithin: /web/")
    assert not shop.prompt("rename the colour tokens").context
    assert not shop.read("api/a.py").context
    assert "TOKENS" in shop.read("web/src/a.ts").context
    assert not shop.edit("web/src/a.ts").context


@pytest.mark.parametrize("way", ["touched", "named", "working folder"])
def test_a_prompt_delivers_it_at_once_if_the_work_is_there(shop, way):
    shop.entry("vocabulary/tokens", "keywords: colour tokens\nwithin: /web/")
    if way == "touched":
        assert not shop.read("web/src/a.ts").context
    prompt = "rename the colour tokens" + (" in web/src" if way == "named" else "")
    assert "TOKENS" in shop.prompt(prompt, cwd=shop.root / ("web" if way == "working folder" else "")).context


def test_a_vocabulary_entry_comes_once_by_whichever_trigger_is_first(shop):
    shop.entry("vocabulary/stories", "keywords: storybook\nglobs: '*.stories.ts'\ncommand: npm run storybook")
    assert "STORIES" in shop.read("web/a.stories.ts").context
    assert not shop.bash("npm run storybook").context
    assert not shop.bash("echo 'npm run storybook'", session_id="another").context
    assert "STORIES" in shop.bash("npm run storybook", session_id="another").context


def test_a_path_entry_within_a_folder_comes_when_the_agent_works_there(shop):
    shop.entry("paths/web", "within: /web/")
    shop.entry("paths/styles", "globs: '*.css'\nwithin: /web/")
    assert not shop.start(cwd=shop.root / "api").context and not shop.read("api/a.css").context
    assert "WEB" in shop.bash("cd web && make").context
    assert "STYLES" in shop.read("web/a.css").context
    assert "WEB" in shop.start(cwd=shop.root / "web/src", session_id="another").context
