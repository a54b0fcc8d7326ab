import os

import pytest
from hypothesis import HealthCheck, settings

from jit_context.runtime import warm_folder
from tests.fake_jev import FakeJev
from tests.project import Project

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A home of its own, and an environment with no key, proxy or host in it. No helper outlives it."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name not in ("PATH", "TMPDIR", "SYSTEMROOT", "PYTEST_CURRENT_TEST"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("LANG", "C.UTF-8")
    yield folder
    warm_folder.stop_all(f"{folder}/.local/state/jit-context/warm")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop")


@pytest.fixture
def jev(project):
    """A fake Jev on loopback, enforced for the project."""
    with FakeJev() as server:
        server.switch_on(project)
        yield server
