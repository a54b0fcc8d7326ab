import pytest

from jit_context.shell.patches import files_of_apply_patch, files_of_diff


def added(files):
    return {file.path: file.content for file in files}


@pytest.mark.parametrize("context", [" rename from x", " *** Add File: x", "--- a/x\n+++ b/x\n@@"])
def test_a_files_own_text_is_no_heading_of_apply_patch(context):
    (file,) = files_of_apply_patch(f"*** Begin Patch\n*** Update File: a.md\n@@\n{context}\n+new\n*** End Patch")
    assert file.path == "a.md" and file.content.endswith("new")


def test_apply_patch_may_have_indented_headings_and_windows_line_ends():
    patch = "*** Begin Patch\r\n  *** Add File: a\r\n+1\r\n  *** Update File: b\r\n  *** Move to: c\r\n+2\r\n"
    assert added(files_of_apply_patch(patch)) == {"a": "1", "b": "", "c": "2"}


@pytest.mark.parametrize("context", [" rename from x", " *** Add File: x", "--- old comment\n+++ counter"])
def test_a_files_own_text_is_no_heading_of_a_diff(context):
    (file,) = files_of_diff(f"--- a/a.md\n+++ b/a.md\n@@ -1 +1 @@\n{context}\n+new\n")
    assert file.path == "a.md" and file.content.endswith("new")


def test_a_diff_names_renamed_empty_and_binary_files():
    diff = (
        "diff --git a/old b/new\nrename from old\nrename to new\n"
        "diff --git a/gen/logo.png b/gen/logo.png\ndeleted file mode 100644\n"
    )
    assert sorted(added(files_of_diff(diff))) == ["gen/logo.png", "new", "old"]
