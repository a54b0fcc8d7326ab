"""Settings as people save them come through `jit init` and `jit uninstall` as they were."""

import json
import os

import pytest

from jit_context.errors import JitError
from jit_context.hosts.setups import SETUPS
from jit_context.install.registration import register, unregister

PLAIN = '{\n  "theme": "é",\n  "hooks": {\n    "Stop": [{"hooks": [{"command": "./theirs"}]}]\n  }\n}\n'
COMMENTED = '// Ours.\n{\n  /* "hooks": {}, */\n  "url": "http://example.com" // why\n}\n'


def init(project, host):
    register(str(project.root), [SETUPS[host]], "local", team=False)
    assert SETUPS[host].registration(str(project.root), str(project.root)).exists


def uninstall(project):
    unregister(str(project.root), list(SETUPS.values()), user=False, team=False)


def settings_file(project, host, content):
    return project.write(SETUPS[host].adapter.hook_files(str(project.root))["local"], content)


@pytest.mark.parametrize(
    ("host", "content"),
    [
        ("claude", PLAIN.encode()),
        ("claude", PLAIN.replace("  ", "\t").replace("\n", "\r\n").encode()),
        ("claude", PLAIN.encode("utf-8-sig")),
        ("claude", PLAIN.encode("utf-16")),
        ("claude", PLAIN.encode("cp1252")),
        ("claude", json.dumps(json.loads(PLAIN)).encode()),
        ("gemini", COMMENTED.encode()),
        ("cursor", b'{"version": 1, "hooks": {"stop": [{"command": "./theirs"}]}}'),
    ],
)
def test_the_bytes_the_mode_and_a_hard_link_are_kept(project, host, content):
    file = settings_file(project, host, content)
    file.chmod(0o640)
    os.link(file, project.root / "other-name")
    init(project, host)
    assert (project.root / "other-name").read_bytes() == file.read_bytes() != content
    uninstall(project)
    assert (file.read_bytes(), file.stat().st_mode & 0o777, file.stat().st_nlink) == (content, 0o640, 2)


def test_new_lines_have_the_files_indentation_and_line_ends(project):
    file = settings_file(project, "claude", PLAIN.replace("  ", "\t").replace("\n", "\r\n"))
    init(project, "claude")
    data = file.read_bytes()
    assert data.count(b"\n") == data.count(b"\r\n") > 50 and b"\n " not in data


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_its_host_cannot_read_is_saved_as_utf_8(project, encoding):
    file = settings_file(project, "gemini", COMMENTED.encode(encoding))
    assert "as plain UTF-8" in project.jit("init", "--host", "gemini", "--no-warm")
    uninstall(project)
    assert file.read_bytes() == COMMENTED.encode()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (COMMENTED, "it has comments"),
        ('{\n  "a": 1,\n}', r"local.json:\d: this is not JSON"),
        ('{"a": 1, "a": 2}', 'the key "a" twice'),
        ('{"hooks": []}', '"hooks" are lists'),
    ],
)
def test_no_file_changes_if_one_cannot_take_the_hooks(project, content, said):
    file = settings_file(project, "claude", content)
    with pytest.raises(JitError, match=said):
        register(str(project.root), [SETUPS["codex"], SETUPS["claude"]], "local", team=True)
    assert file.read_text() == content and not (project.root / ".codex").exists()


def test_what_a_person_has_added_to_our_hook_stays(project):
    init(project, "gemini")
    file = project.root / ".gemini/settings.json"
    file.write_text(file.read_text().replace('"type"', '"timeout": 9000, // slow disk\n"type"', 1))
    edited = file.read_text()
    init(project, "gemini")
    assert file.read_text() == edited
    uninstall(project)
    assert file.read_text().split() == ["{", "//", "slow", "disk", "}"]
