"""The rules of Windows and macOS for paths and stamps, tried on any system, and the index file."""

from types import SimpleNamespace

import pytest

import jit_context
from jit_context import system
from jit_context.index import places


@pytest.mark.parametrize(
    ("path", "cwd", "expected"),
    [
        (r"C:\shop\src\..\a.ts", "D:/", "C:/shop/a.ts"),
        (r"c:\shop", "D:/", "C:/shop"),
        (r"src\a.ts", r"C:\shop", "C:/shop/src/a.ts"),
        (r"\other\a.ts", r"D:\shop", "D:/other/a.ts"),
        ("/c/Users/me/shop", "D:/", "C:/Users/me/shop"),
        ("/c:/Users/me", "D:/", "C:/Users/me"),
        ("/cygdrive/c/Users/me", "D:/", "C:/Users/me"),
        ("a.ts", "/c/Users/me", "C:/Users/me/a.ts"),
        ("/c", "D:/", "C:/"),
        ("/dev/null", "C:/shop", "/dev/null"),
        (r"\\server\share\shop", "C:/", "//server/share/shop"),
        (r"..\..\..\a.ts", r"\\server\share\shop", "//server/share/a.ts"),
        (r"\\?\C:\shop", "D:/", "C:/shop"),
        (r"\\?\UNC\server\share\shop", "D:/", "//server/share/shop"),
    ],
)
def test_a_place_on_windows_has_one_spelling(path, cwd, expected):
    assert system.windows_absolute(path, cwd) == expected
    assert system.windows_absolute(expected, "E:/elsewhere") == expected


def test_the_way_up_ends_at_a_drive_or_a_share():
    paths = ["//server/share/shop", "//server/share", "C:/shop", "C:"]
    assert [system.parent(path) for path in paths] == ["//server/share", "", "C:", ""]


def test_on_windows_a_path_and_its_open_file_have_one_signature():
    def status(**changes):
        return SimpleNamespace(**{"st_ino": 1, "st_size": 2, "st_mtime_ns": 3, "st_ctime_ns": 4} | changes)

    assert system.signature_of(status(), True) == system.signature_of(status(st_ctime_ns=5), True)
    assert system.signature_of(status(), True) != system.signature_of(status(st_mtime_ns=5), True)
    assert system.signature_of(status(), False) != system.signature_of(status(st_ctime_ns=5), False)


@pytest.mark.parametrize("ignores_case", [True, False])
def test_rules_ignore_case_where_the_disk_does(project, monkeypatch, ignores_case):
    monkeypatch.setattr(system, "IGNORES_CASE", ignores_case)
    project.jit("layers", "add", "secrets")
    project.entry("tools/gen", "tool: Edit|Write\nglobs: gen/\nmode: block")
    project.entry("tools/vendor", "tool: Edit|Write\nmatch: ~^vendor/[a-z]+/\nmode: block")
    project.entry("tools/lock", "tool: Edit|Write\nmatch: yarn.lock\nmode: block")
    project.write(".ENV", f"DB_PASSWORD={'xK9' * 6}\n")
    paths = ["Gen/a.ts", "VENDOR/Lib/a.ts", "Yarn.lock", f"{str(project.root).upper()}/vendor/lib/a.ts"]
    calls = [("Bash", {"command": "cat .ENV"}), ("Bash", {"command": "echo x > GEN/a.ts"})]
    calls += [("Edit", {"file_path": path}) for path in paths]
    verdicts = [project.evaluate("PreToolUse", tool_name=tool, tool_input=given)["verdict"] for tool, given in calls]
    assert [verdict == project.verdict("echo x > gen/a.ts") for verdict in verdicts] == [ignores_case] * len(calls)
    assert project.verdict("echo x > gen/a.ts") != project.verdict("ls")


def test_a_table_gives_the_same_candidates_however_often_it_is_searched(project):
    for number in range(200):
        project.entry(f"paths/part-{number}", f"globs: src/part{number}/")
    jit_context.rebuild(project.root)
    table, _ = places.read_index(str(project.root), "paths", every_file=False)
    searches = [sorted(table.candidates("path", "src/part17/a.py")) for _ in range(30)]
    assert any("part-17.md" in row[0] for row in searches[0]) and searches == [searches[0]] * 30
