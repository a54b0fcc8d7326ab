"""`jit init` registers warm hooks if a helper really answers, and remembers a user who wants none."""

import json
import os
import shutil

import pytest

from jit_context.install import commands
from jit_context.runtime import warm_folder


def command_in(project, file=".claude/settings.local.json", event="PreToolUse"):
    return json.loads((project.root / file).read_text())["hooks"][event][0]["hooks"][0]["command"]


def test_plain_init_registers_the_warm_hook_before_and_after_a_call(project):
    assert "The hooks are warm" in project.jit("init")
    assert command_in(project) == command_in(project, event="PostToolUse") == commands.warm_command()
    assert warm_folder.folders() == []


@pytest.mark.parametrize(("options", "env"), [(["--no-warm"], None), ([], {"JIT_WARM": "0"})])
def test_a_refusal_is_remembered_until_warm_is_asked_for(project, options, env):
    project.jit("init", *options, env=env)
    assert "`jit init --warm` undoes that" in project.jit("init", "--host", "claude", "--host", "codex")
    assert command_in(project) == commands.direct_command()
    for_codex = command_in(project, ".codex/hooks.json")
    project.jit("init", "--host", "claude", "--host", "codex", "--warm")
    assert command_in(project) == commands.warm_command() and not os.path.exists(warm_folder.off_path())
    assert command_in(project, ".codex/hooks.json") == for_codex


def test_a_shell_that_cannot_reach_the_helper_gets_the_ordinary_hook_until_it_can(project, tmp_path):
    # This one runs each command in a new child, so no two calls have the same parent.
    shell = project.write(tmp_path / "bin/sh", f'#!/bin/sh\n{shutil.which("sh")} "$@"\nexit\n')
    shell.chmod(0o755)
    said = project.jit("init", env={"PATH": f"{shell.parent}:{os.environ['PATH']}"})
    assert "failed its trial with sh" in said and "another parent" in said
    assert command_in(project) == commands.direct_command()
    assert "The hooks are warm" in project.jit("init")
