import pytest

from tests.warm import WarmProject


@pytest.fixture
def project(tmp_path, home):
    """With one rule, and warm hooks. No helper is running yet."""
    project = WarmProject(tmp_path / "shop")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push\nforbid: --force\nmode: block")
    project.entry("vocabulary/billing", "keywords: billing")
    return project
