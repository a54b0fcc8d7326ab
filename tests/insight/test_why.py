import pytest

from jit_context.compiler.examples import make_event
from jit_context.index.tree import Tree
from jit_context.insight.trial import try_event
from jit_context.runtime import trees

ENTRIES = {
    "vocabulary/billing": "keywords: invoice, credit note\nunless: draft",
    "vocabulary/releases": "description: Tagging and publishing a release",
    "vocabulary/house": "always: true",
    "vocabulary/old": "keywords: invoice\nenabled: false",
    "paths/sql": "globs: db/**, !db/seeds/**",
    "paths/edits": "globs: src/**\non: write",
    "tools/no-force": "tool: Bash\nmatch: git push --force\nmode: block",
    "tools/watched": "tool: Bash\nmatch: rm\nmode: block, shadow",
    "tools/vendor": "tool: Edit\nglobs: vendor/**\nmode: block",
    "tools/bad": "tool: Bash\nmatch: ~[",
    "replies/later": "match: left as an exercise",
}
CASES = [
    ("billing", {"prompt": "fix the total"}, "None of its keywords is in the prompt: invoice, credit note"),
    ("billing", {"prompt": "a draft invoice"}, "unless: draft"),
    ("billing", {"prompt": "an invoice"}, "It fired, on invoice"),
    ("billing", {"command": "ls"}, "--prompt"),
    ("releases", {"prompt": "bake a cake"}, "share no telling word"),
    ("releases", {"prompt": "the release notes have a typo in the second paragraph"}, "must fit by 1.00"),
    ("house", {"prompt": "hello"}, "start of a session"),
    ("old", {"prompt": "an invoice"}, "enabled: false"),
    ("sql", {"file": "src/a.py"}, "The call touches src/a.py"),
    ("sql", {"file": "db/seeds/a.sql"}, "is excluded by"),
    ("sql", {"prompt": "the db"}, "--file"),
    ("edits", {"file": "src/a.py"}, "on: write"),
    ("no-force", {"command": "git push origin"}, "git push --force is not in: git push origin"),
    ("no-force", {"command": "echo git push --force"}, "only as a mention"),
    ("no-force", {"file": "a.py"}, "this is a call of Read"),
    ("watched", {"command": "rm a"}, "shadow mode"),
    ("vendor", {"tool": "Edit", "file": "src/a.py"}, "vendor/**"),
    ("bad", {"command": "ls"}, "It is broken. tools/00-manual/bad.md:3"),
    ("later", {"reply": "Done."}, "is not in the reply"),
]


@pytest.fixture
def shop(project):
    for name, frontmatter in ENTRIES.items():
        project.entry(name, frontmatter)
    return project


def test_each_cause_is_named(shop):
    tree = trees.load(Tree(str(shop.root)))
    for name, scene, cause in CASES:
        [answer] = try_event([tree], make_event(scene, tree.root), why=name)["why"]
        assert cause in answer["reason"], (name, scene)
        assert answer["fired"] == answer["reason"].startswith("It fired")


def test_an_entry_is_named_by_any_end_of_its_path(shop):
    whole = shop.tree / "vocabulary/00-manual/billing.md"
    for name in ("billing.md", "00-manual/billing", whole.relative_to(shop.root), whole):
        assert "None of its keywords" in shop.jit("dry-run", "--prompt", "hello", "--why", name, status=1)


def test_a_slip_gets_advice(shop):
    assert "Did you mean billing.md?" in shop.jit("dry-run", "--prompt", "hello", "--why", "biling", status=2)
    assert "something to try" in shop.jit("dry-run", "--why", "billing", status=2)
