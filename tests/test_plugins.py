import json

from jit_context.version import VERSION
from tests.project import REPOSITORY


def test_each_plugin_has_the_version_of_the_release():
    """Claude Code updates a plugin only when its version changes."""
    marketplace = json.loads((REPOSITORY / ".claude-plugin/marketplace.json").read_text())
    for plugin in marketplace["plugins"]:
        manifest = json.loads((REPOSITORY / plugin["source"] / ".claude-plugin/plugin.json").read_text())
        assert (manifest["name"], manifest["version"]) == (plugin["name"], VERSION)
