"""Layers from folders and git repositories, and updating them."""

import json
import resource
import shutil
import signal
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from jit_context import system
from jit_context.index.tree import Tree
from jit_context.sources import owned
from jit_context.sources.layers import copying, shipped
from jit_context.sources.layers.record import Layer
from jit_context.sources.layers.source import fetch
from tests.project import JIT, Project


def rule(match, mode="block"):
    return f"---\ntool: Bash\nmatch: {match}\nmode: {mode}\n---\nDo not.\n"


def files_in(project):
    found = [path for path in project.tree.rglob("*") if path.is_file() and ".discovery" not in path.parts]
    return {str(path.relative_to(project.tree)): path.read_bytes() for path in found if path.suffix != ".tsv"}


def record(project):
    return json.loads((project.tree / "layers.json").read_text())


class Source(Project):
    def __init__(self, root):
        self.root = root
        self.url = root.as_uri()
        for name in ("deploy", "drop", "wipe", "purge"):
            self.write(f"tools/{name}.md", rule(f"acme {name}"))
        self.write("vocabulary/billing.md", "---\nkeywords: billing\n---\nCents.\n")
        self.write("README.md", "Our rules.\n")
        self.git("init", "-b", "main")
        self.git("config", "uploadpack.allowFilter", "true")
        self.first = self.commit()

    def commit(self, tag=None):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD").strip()


@pytest.fixture
def source(tmp_path):
    return Source(tmp_path / "acme")


def test_a_repository_is_copied_in_and_the_hook_needs_it_no_more(project, source):
    project.jit("layers", "add", source.url)
    shutil.rmtree(source.root)
    assert project.bash("acme deploy").decision == "deny"
    listed = project.json("layers")["layers"][-1]
    assert (listed["name"], listed["source"], listed["commit"]) == ("acme", source.url, source.first)
    project.jit("layers", "remove", "acme")
    assert files_in(project) == {}


def test_what_git_ignores_in_a_folder_stays_out_of_the_shared_copy(project):
    project.git("init")
    project.write(".gitignore", "*.local.md\nnode_modules/\n")
    for folder in ("rules", "node_modules/package"):
        project.write(f"{folder}/tools/deploy.md", rule("acme deploy"))
    project.write("rules/tools/mine.local.md", rule("acme private"))
    assert "mine.local.md" in project.jit("layers", "add", "./rules")
    project.jit("layers", "add", "./node_modules/package")
    assert [path.name for path in project.tree.glob("tools/*/*.md")] == ["deploy.md", "deploy.md"]


@pytest.mark.parametrize("command", ["remove", "update"])
def test_the_last_copy_of_a_folders_entry_is_kept(project, command):
    project.write("rules/tools/deploy.md", rule("acme deploy"))
    project.write("rules/tools/drop.md", rule("acme drop"))
    project.jit("layers", "add", "./rules")
    (project.root / "rules/tools/drop.md").unlink()
    assert ".discovery/replaced" in project.jit("layers", command, "rules")
    assert [path.read_text() for path in project.tree.glob(".discovery/replaced/*/*.txt")] == [rule("acme drop")]


def test_an_update_names_each_refusal_that_went(project, source):
    project.jit("layers", "add", source.url)
    (source.root / "tools/deploy.md").unlink()
    source.write("tools/drop.md", rule("acme drop", "remind"))
    source.write("tools/wipe.md", rule("acme wipe --all"))
    source.write("tools/purge.md", rule("~acme [purge"))
    source.write("tools/halt.md", rule("acme halt"))
    second = source.commit()
    assert project.jit("layers", "update").splitlines()[:8] == [
        "acme: 4 written, 1 unchanged, 1 removed",
        f"  moved from {source.first[:12]} to {second[:12]}",
        "  3 refusals went:",
        "    tools/50-acme/deploy.md was removed",
        "    tools/50-acme/drop.md only reminds",
        "    tools/50-acme/purge.md is broken",
        "  changed tools/50-acme/wipe.md: it refuses other calls than before. Check that none is lost.",
        "  added tools/50-acme/halt.md: a new refusal",
    ]
    assert record(project)["acme"]["commit"] == second
    assert (project.verdict("acme deploy"), project.verdict("acme halt")) == ("none", "deny")


def test_edits_are_kept_and_deleted_entries_stay_deleted(project, source):
    project.jit("layers", "add", source.url)
    edited, deleted = project.tree / "tools/50-acme/drop.md", project.tree / "tools/50-acme/wipe.md"
    edited.write_text(edited.read_text() + "Ours.\n")
    deleted.unlink()
    source.git("rm", "tools/drop.md", "tools/wipe.md")
    source.commit()
    project.jit("layers", "update")
    source.git("revert", "--no-edit", "HEAD")
    report = project.json("layers", "update")["layers"][0]
    assert (report["kept"], report["deleted"]) == (["tools/50-acme/drop.md"], ["tools/50-acme/wipe.md"])
    assert edited.read_text().endswith("Ours.\n") and not deleted.exists()
    project.jit("layers", "add", "acme", "--restore")
    assert edited.read_text().endswith("Ours.\n") and deleted.exists()


def test_the_successors_of_a_deleted_entry_stay_away(project, source):
    project.jit("layers", "add", source.root)
    (project.tree / "tools/50-acme/wipe.md").unlink()
    for name, former in {"wipe-disk": "tools/wipe.md", "erase": "tools/wipe.md, tools/drop.md"}.items():
        source.write(f"tools/{name}.md", rule(f"acme {name}\n# formerly: {former}"))
    source.git("rm", "tools/wipe.md", "tools/drop.md")
    report = project.json("layers", "update")["layers"][0]
    assert (report["new"], report["deleted"]) == (["tools/50-acme/erase.md"], ["tools/50-acme/wipe-disk.md"])


def test_an_update_tells_a_renamed_rule_from_a_lost_one_and_holds_back_the_successors_of_an_edit(project, source):
    project.jit("layers", "add", source.root)
    edited = project.tree / "tools/50-acme/purge.md"
    edited.write_text(edited.read_text() + "Ours.\n")
    for name, mode in {"wipe": "block", "drop": "remind", "purge": "block"}.items():
        source.write(f"tools/{name}-all.md", rule(f"acme {name}\n# formerly: tools/{name}.md", mode))
        source.git("rm", f"tools/{name}.md")
    shown = project.jit("layers", "update")
    assert "1 refusal went:\n    tools/50-acme/drop.md has moved" in shown
    assert "to drop-all.md, which only reminds" in shown
    assert "replaced tools/50-acme/wipe.md with wipe-all.md" in shown
    assert "held back purge-all.md, which would overrule your edit of tools/50-acme/purge.md" in shown
    assert edited.read_text().endswith("Ours.\n")


def test_an_edit_holds_through_updates_until_the_successors_are_asked_for(project, source):
    project.jit("layers", "add", source.root)
    edited = project.tree / "tools/50-acme/purge.md"
    edited.write_text(edited.read_text().replace("mode: block", "mode: ask"))
    source.write("tools/purge-all.md", rule("acme purge\n# formerly: tools/purge.md"))
    source.git("rm", "tools/purge.md")
    for _ in range(2):
        report = project.json("layers", "update")["layers"][0]
        assert report["held_back"] == {"tools/50-acme/purge.md": ["tools/50-acme/purge-all.md"]}
        assert project.bash("acme purge").decision == "ask"
    edited.unlink()
    project.jit("layers", "add", "acme", "--restore")
    assert project.bash("acme purge").decision == "deny"


def test_a_successor_of_an_unedited_rule_too_arrives_beside_the_edit(project, source):
    project.jit("layers", "add", source.root)
    edited = project.tree / "tools/50-acme/purge.md"
    edited.write_text(edited.read_text() + "Ours.\n")
    source.write("tools/both.md", rule("~acme (purge|wipe)\n# formerly: tools/purge.md, tools/wipe.md"))
    source.git("rm", "tools/purge.md", "tools/wipe.md")
    assert "some or all of tools/50-acme/purge.md to both.md" in project.jit("layers", "update")
    assert project.bash("acme wipe").decision == "deny"


def test_a_layer_comes_from_a_server_and_outlasts_it(project, source, tmp_path):
    source.git("clone", "--bare", ".", tmp_path / "served/acme.git")
    source.git("-C", tmp_path / "served/acme.git", "update-server-info")
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            project.jit("layers", "add", f"http://127.0.0.1:{server.server_port}/acme.git")
        finally:
            server.shutdown()
    before = files_in(project)
    assert record(project)["acme"]["commit"] == source.first
    assert "could not be fetched" in project.jit("layers", "update", status=1)
    assert files_in(project) == before and project.bash("acme deploy").decision == "deny"


def test_each_kind_of_pin_moves(project, source):
    source.git("tag", "v1.9")
    source.git("branch", "stable")
    for name, revision in {"tag": "v1.9", "branch": "stable", "commit": source.first[:8]}.items():
        project.jit("layers", "add", source.url, "--rev", revision, "--name", name)
    on_stable = source.commit()
    source.git("branch", "-f", "stable")
    released = source.commit("v1.10")
    newest = source.commit("v2.0-rc1")
    project.jit("layers", "update")
    pins = {name: (layer.get("revision"), layer["commit"]) for name, layer in record(project).items()}
    assert pins == {"tag": ("v1.10", released), "branch": ("stable", on_stable), "commit": (None, newest)}


def test_a_subfolder_names_the_layer_and_shadow_outlasts_an_update(project, source):
    saved_on_windows = (
        "\ufeff\r\n---\r\ntool: Bash\r\nmode:\r\n  - block # always\r\nmatch: acme ship\r\n---\r\nNo.\r\n"
    )
    source.write("packs/ops/tools/deep/ship.md", saved_on_windows)
    source.commit()
    project.jit("layers", "add", source.url, "--subfolder", "./packs/ops/", "--shadow")
    assert project.jit("layers", "update").startswith("ops: 1 unchanged")
    assert project.verdict("acme ship") == "none"
    project.jit("layers", "add", "ops")
    assert project.verdict("acme ship") == "deny"


def test_a_folder_is_found_again_from_anywhere_in_the_project(project, source):
    project.write("src/a.py")
    project.jit("layers", "add", "../../acme", cwd=project.root / "src")
    assert (record(project)["acme"]["source"], record(project)["acme"]["commit"]) == ("../acme", source.first)
    source.write("tools/halt.md", rule("acme halt"))
    project.jit("layers", "update")
    assert project.verdict("acme halt") == "deny"


def test_a_failed_fetch_leaves_that_layer_and_updates_the_others(project, source, tmp_path):
    other = Source(tmp_path / "other")
    project.jit("layers", "add", source.url, other.url)
    before = files_in(project)
    shutil.rmtree(source.root)
    assert "acme: file://" in project.jit("layers", "update", status=1)
    assert files_in(project) == before
    second = other.commit()
    project.jit("layers", "update", status=1)
    assert [layer["commit"] for layer in record(project).values()] == [source.first, second]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rev", "v9"], 'no branch, tag or commit "v9"'),
        (["--rev=--help"], 'no branch, tag or commit "--help"'),
        (["--subfolder", "nowhere"], 'no folder "nowhere"'),
        (["--subfolder", "README.md"], 'no folder "README.md"'),
        (["--subfolder", "../shop"], "is not inside it"),
        (["--subfolder", "tools"], "It holds no entry"),
        (["--name", "../x"], "cannot name a layer"),
    ],
)
def test_a_wrong_option_is_named_and_changes_nothing(project, source, options, message):
    assert message in project.jit("layers", "add", source.url, *options, status=2)
    assert files_in(project) == {}


def test_two_sources_do_not_share_a_name_unasked(project, source, tmp_path):
    project.jit("layers", "add", source.url)
    namesake = Source(tmp_path / "fork/acme")
    assert "is here already" in project.jit("layers", "add", namesake.url, status=2)
    project.jit("layers", "add", namesake.url, "--name", "acme")
    assert record(project)["acme"]["source"] == namesake.url


def test_a_password_is_never_recorded(project, source):
    assert "holds a password" in project.jit("layers", "add", f"file://me:secret@{source.root}", status=2)


@pytest.mark.parametrize("as_folder", [True, False])
def test_no_link_leads_out_and_no_filter_runs(project, source, tmp_path, home, as_folder):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/note.md").write_text("---\nalways: true\n---\nPRIVATE\n")
    (source.root / "vocabulary/note.md").symlink_to(tmp_path / "private/note.md")
    (source.root / "paths").symlink_to(tmp_path / "private")
    (source.root / "tools/same.md").symlink_to("deploy.md")
    source.write(".gitattributes", "*.md filter=mark\n")
    source.commit()
    (home / ".gitconfig").write_text(f'[filter "mark"]\nsmudge = tee {tmp_path}/ran\n')
    said = project.jit("layers", "add", source.root if as_folder else source.url)
    assert "left out vocabulary/note.md: it is a link out" in said and "left out paths: it is a link out" in said
    assert b"PRIVATE" not in b"".join(files_in(project).values())
    assert "tools/50-acme/same.md" in files_in(project)
    assert not (tmp_path / "ran").exists()


def test_a_record_with_a_merge_conflict_is_named_and_kept(project):
    project.write(".claude/jit-context/layers.json", "{\n<<<<<<< HEAD\n")
    assert "layers.json: line 2 is not JSON" in project.jit("layers", "add", "starter", status=2)
    assert list(files_in(project)) == ["layers.json"]


@pytest.mark.parametrize("mode", ["block", "block, shadow"])
def test_a_layer_of_the_release_without_records_is_upgraded(project, mode):
    folder = ".claude/jit-context/tools/50-starter"
    project.write(f"{folder}/no-force-push.md", owned._stamped("layers add starter", rule("old words", mode)))
    project.write(f"{folder}/retired.md", owned._stamped("layers add starter", rule("retired", mode)))
    project.write(f"{folder}/ours.md", owned._stamped("layers add starter", rule("ours", mode)) + "Edited.\n")
    report = project.json("layers", "update")["layers"][0]
    assert report["written"] == ["tools/50-starter/no-force-push.md"]
    assert (report["removed"], report["kept"]) == (["tools/50-starter/retired.md"], ["tools/50-starter/ours.md"])
    assert report["deleted"] == ["paths/50-starter/migrations.md", "vocabulary/50-starter/billing.md"]
    assert project.verdict("git push --force") == ("none" if "shadow" in mode else "deny")


def test_a_copy_that_a_full_disk_cut_short_in_that_release_is_completed(project):
    project.write(
        ".claude/jit-context/tools/50-starter/no-force-push.md", owned._stamped("layers add starter", rule("x"))
    )
    project.write(".claude/jit-context/paths/50-starter/migrations.md")
    assert project.jit("layers", "add", "starter").startswith("starter: 3 written\n")


def test_a_disk_that_fills_up_leaves_the_tree_as_it_was(project, source):
    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    source.write("tools/long.md", rule("acme long") + "More.\n" * 500)
    command = [JIT, "layers", "add", source.root]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, preexec_fn=allow_only_small_files)
    assert (done.returncode, "Nothing was changed" in done.stderr) == (2, True)
    assert list(project.tree.iterdir()) == []
    assert project.jit("layers", "add", source.root).startswith("acme: 6 written")


def test_a_layer_whose_folder_was_deleted_can_be_added_again(project):
    project.jit("layers", "add", "starter")
    before = files_in(project)
    for folder in project.tree.glob("*/50-starter"):
        shutil.rmtree(folder)
    project.jit("layers", "add", "starter")
    assert files_in(project) == before


def test_the_indexes_of_another_projects_tree_are_passed_over_in_silence(project, source):
    source.write("tools/00-index.tsv", "derived")
    assert "left out" not in project.jit("layers", "add", source.root)


def test_layers_that_are_added_at_once_are_all_recorded(project):
    names = ["reply-check", "starter", "hazards"]
    adding = [subprocess.Popen([JIT, "layers", "add", name], cwd=project.root) for name in names]
    assert [process.wait() for process in adding] == [0, 0, 0] and sorted(record(project)) == sorted(names)


def test_a_folder_that_git_ignores_gives_a_layer_that_git_ignores(project):
    project.git("init")
    project.write(".gitignore", "/mine/\nnode_modules/\n")
    project.write("mine/tools/a.md", rule("acme private"))
    project.write("node_modules/ours/tools/a.md", rule("acme shared"))
    assert "teammates do not get" in project.jit("layers", "add", "./mine", "./node_modules/ours")
    project.jit("layers", "update")
    project.git("add", "-A")
    assert "acme private" not in project.git("diff", "--cached") and list(record(project)) == ["ours"]
    assert project.verdict("acme private") == "deny" and "acme shared" in project.git("diff", "--cached")
    project.jit("layers", "remove", "mine", "ours")
    assert list(files_in(project)) == [".gitignore"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b"JIT_MIN_VERSION=0.3.0\n"),
        (b"# Ours\r\nJIT_BACKLOG_KB=5", b"# Ours\r\nJIT_BACKLOG_KB=5\r\nJIT_MIN_VERSION=0.3.0\r\n"),
        (b'\n\nexport JIT_MIN_VERSION="0.2" # since 1.5\n', b'\n\nexport JIT_MIN_VERSION="0.3.0" # since 1.5\n'),
        (b"JIT_MIN_VERSION=0.3\n", b"JIT_MIN_VERSION=0.3\n"),
    ],
)
def test_entries_that_need_a_newer_release_raise_the_least_version(project, source, before, after):
    config = project.tree / "config.env"
    if before:
        config.write_bytes(before)
    assert "JIT_MIN_VERSION" not in project.jit("layers", "add", source.root)
    source.write("tools/clean.md", rule("git clean\nonly_if: loses-work"))
    assert ("JIT_MIN_VERSION=0.3.0" in project.jit("layers", "update")) == (before != after)
    assert config.read_bytes() == after


def test_a_release_that_is_too_old_does_not_replace_a_ready_made_layer(project):
    project.jit("layers", "add", "starter")
    project.write(".claude/jit-context/config.env", "JIT_MIN_VERSION=99\n")
    assert "needs a later jit" in project.jit("layers", "add", "starter", status=2)


def test_rules_that_the_release_without_records_removed_do_not_count_as_deleted(project, monkeypatch):
    tree, layer = Tree(str(project.root)), Layer("secrets", "ready-made", "secrets")
    copying.copy_in(tree, *fetch(layer, tree.root))
    before = files_in(project)
    owned.sync(tree, layer.owner, layer.folder, {"tools/secret-files.md": rule("old")})
    monkeypatch.setattr(shipped, "DIGESTS_WITHOUT_RECORD", {system.digest(rule("old"))})
    copying.copy_in(tree, *fetch(layer, tree.root))
    assert files_in(project) == before
