"""What is particular to Copilot CLI and OpenCode."""

import pytest

from tests.real_hosts.drivers import call

pytestmark = pytest.mark.host

PATCH = "*** Begin Patch\n*** Add File: vendor.py\n+x = 1\n*** End Patch\n"


def test_rules_hold_when_copilot_runs_only_claude_codes_hooks(project, copilot):
    project.entry("vocabulary/house", "always: true", "HOUSE-STYLE")
    project.entry("tools/vendor", "tool: Edit\nglobs: vendor.py\nmode: block", "NOT-VENDOR")
    project.jit("init")
    copilot.env["COPILOT_MODEL"] = "gpt-5.5"  # which edits with patches
    run = copilot.ask("fix billing", [{"tool": "apply_patch", "input": PATCH}])
    assert run.counts("HOUSE-STYLE", "ROUND-ONCE", "NOT-VENDOR") == [1, 1, 1]
    assert not (project.root / "vendor.py").exists()


def test_opencodes_patches_are_checked_and_its_notices_are_shown(project, opencode):
    project.entry("tools/vendor", "tool: Edit\nglobs: vendor.py\nmode: block", "NOT-VENDOR")
    opencode.init()
    run = opencode.ask("fix billing", [call("apply_patch", patchText=PATCH)], "--model", "mock/gpt-5.5")
    assert run.counts("NOT-VENDOR") == [1]
    assert "delivered billing.md" in run.output
    assert not (project.root / "vendor.py").exists()
