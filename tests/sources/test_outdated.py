from jit_context.index.tree import Tree
from jit_context.sources.outdated import find_outdated


def outdated(project):
    return {one.file: one.message for one in find_outdated(Tree(str(project.root)))}


def test_an_import_is_out_of_date_once_its_original_changes(project):
    project.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nUse tabs.\n")
    assert not outdated(project)
    project.jit("import")
    assert not outdated(project)
    project.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\nUse spaces.\n")
    assert list(outdated(project)) == [".claude/jit-context/paths/40-cursor/a.md"]
