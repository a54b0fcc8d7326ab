import pytest


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_contains_reads_a_file_however_it_was_saved(project, encoding):
    project.entry("tools/marked", "tool: Edit\ncontains: '~DO NOT EDIT'\nmode: block")
    project.write("a.cs", ("// café\r\n" * 150_000 + "// DO NOT EDIT\r\n").encode(encoding))
    project.write("b.cs", "// café\r\n".encode(encoding))
    assert [project.edit(name).decision for name in ("a.cs", "b.cs")] == ["deny", None]
