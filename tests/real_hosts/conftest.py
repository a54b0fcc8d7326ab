import shutil

import pytest

from tests.project import REPOSITORY
from tests.real_hosts.drivers import Claude, Codex, Copilot, Gemini, OpenCode


@pytest.fixture
def shop(project):
    """The project, as a repository with one entry of each common kind."""
    project.entry("vocabulary/billing", "keywords: billing", "ROUND-ONCE")
    project.entry("paths/source", "globs: src/**", "SOURCE-NOTE")
    project.entry("tools/no-marker", "tool: Bash\nmatch: touch refused\nmode: block", "NO-MARKERS")
    project.write("src/app.py", 'print("hi")\n')
    project.git("init", "-q")
    return project


@pytest.fixture(params=[Claude, Codex, Gemini, Copilot, OpenCode], ids=lambda driver: driver.name)
def host(request, shop, home):
    return request.param(shop, home)


@pytest.fixture
def claude(shop, home):
    return Claude(shop, home)


@pytest.fixture
def codex(shop, home):
    return Codex(shop, home)


@pytest.fixture
def gemini(shop, home):
    return Gemini(shop, home)


@pytest.fixture
def copilot(shop, home):
    return Copilot(shop, home)


@pytest.fixture
def opencode(shop, home):
    return OpenCode(shop, home)


@pytest.fixture
def plugin(tmp_path):
    """The repository as a clone has it, without the environments that tests leave in it."""
    folder = tmp_path / "plugin"
    for part in (".claude-plugin", "hooks", "skills", "scripts"):
        shutil.copytree(REPOSITORY / part, folder / part)
    return folder
