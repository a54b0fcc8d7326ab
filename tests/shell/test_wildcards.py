import fnmatch
import random

import pytest

from jit_context.model import limits
from jit_context.model.call import WRITES
from jit_context.shell.files import touched
from jit_context.shell.line import Line
from jit_context.shell.wildcards import fits


def test_patterns_agree_with_the_standard_library():
    chance = random.Random(3)
    items = ["a", "b", ".", "*", "*", "?", "[ab]", "[!a]", "[a-c]"]
    fitting = 0
    for _ in range(3000):
        pattern = "".join(chance.choices(items, k=chance.randint(0, 5)))
        name = "".join(chance.choices("abc.", k=chance.randint(0, 5)))
        assert fits(pattern, name) == fnmatch.fnmatchcase(name, pattern), (pattern, name)
        fitting += fits(pattern, name)
    assert fitting > 300


@pytest.fixture
def shop(project):
    project.git("init", "-q")
    project.write(".gitignore", "build/\nthird-party/\nnode_modules/\n")
    for number in range(30):
        for folder in ("build", "third-party", "node_modules/left-pad", "src"):
            project.write(f"{folder}/{number}.js")
    project.write("build/release.sh")
    project.git("add", "--force", "build/release.sh", "src")
    return project


def written_by(command, project):
    line = Line(command, str(project.root))
    names = {file.path.removeprefix(f"{project.root}/") for file in touched(line) if file.action == WRITES}
    return names, line.has_unseen_files


def test_of_build_output_only_what_git_ignores_is_skipped(shop):
    assert written_by("rm -r build", shop) == ({"build", "build/release.sh"}, False)
    assert "build/release.sh" in written_by("rm -rf .", shop)[0]


def test_no_everyday_command_meets_the_limit_on_files(shop, monkeypatch):
    monkeypatch.setattr(limits.FILES_FOLLOWED, "most", 20)
    commands = ("rm -rf third-party", "rm -rf node_modules/*", "rm third-party/*.js", "git restore .", "git checkout .")
    assert [command for command in commands if written_by(command, shop)[1]] == []
    assert written_by("rm -r src", shop)[1]
