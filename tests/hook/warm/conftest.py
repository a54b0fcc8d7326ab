import pytest

from jit_context.runtime import warm_folder
from tests.warm import WarmProject


@pytest.fixture
def project(tmp_path, home):
    """With one rule, and warm hooks. No helper is running yet, and none is left."""
    project = WarmProject(tmp_path / "shop")
    project.entry("tools/no-force", "tool: Bash\nmatch: git push\nforbid: --force\nmode: block")
    project.entry("vocabulary/billing", "keywords: billing")
    project.init()
    yield project
    warm_folder.stop_all()
