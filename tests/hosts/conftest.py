import pytest

from tests.hosts.senders import Copilot, Cursor, Gemini, VsCode


@pytest.fixture
def shop(project):
    project.entry("vocabulary/house", "always: true")
    project.entry("vocabulary/billing", "keywords: billing")
    project.entry("paths/source", "globs: src/**")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push --force\nmode: block")
    project.write("src/app.py")
    return project


@pytest.fixture(params=[Gemini, Copilot, VsCode, Cursor])
def host(request, shop):
    return request.param(shop)
