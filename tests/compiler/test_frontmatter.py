import textwrap

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from jit_context.compiler.frontmatter import as_list, read_document
from jit_context.compiler.problems import Broken
from jit_context.sources.draft import render


def value(text):
    (field,) = read_document(f"---\n{text}\n---\nBody".encode())[0].values()
    return field.value


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("match: issue #12", "issue #12"),
        ("match: [Tt]est/", "[Tt]est/"),
        ("match: [abc]", "[abc]"),
        ("match: ^---$", "^---$"),
        (r'match: "\.py$"', r"\.py$"),
        (r'match: "\bsay \"hi\" \\"', r'\bsay "hi" ' + "\\"),
        ("match: 'it''s'", "it's"),
        ("match: > .env", "> .env"),
        ("globs: **/*.ts", "**/*.ts"),
        ("globs: [**/*.ts, '*.{c,h}'] # sources", ["**/*.ts", "*.{c,h}"]),
        ("globs: [Tt]est/*.[ch]", "[Tt]est/*.[ch]"),
        ("globs:\n- *.py\n# a comment\n- '!a.py' # why", ["*.py", "!a.py"]),
        ("keywords: [\n  a, # first\n  b,\n]", ["a", "b"]),
        ("description: Note: it lies # twice", "Note: it lies # twice"),
        ('description: "Quoted" and more', '"Quoted" and more'),
        (r'description: "caf\u00e9"', "café"),
        ("description: >\n  one\n  two", "one two"),
        ("description: |-\n  one\n  two", "one\ntwo"),
        ("description: one\n  two", "one two"),
        ("Keywords: no, on # both", "no, on"),
        ('fires: git commit -m "fix #12"', 'git commit -m "fix #12"'),
        ("fires:\n  - command: ls\n    edited: [a.rs, b.rs]", [{"command": "ls", "edited": ["a.rs", "b.rs"]}]),
        ("fires: [{file: a.ts, content: 'x, y'}]", [{"file": "a.ts", "content": "x, y"}]),
        ("keywords: [&a x, *a]", ["&a x", "*a"]),
    ],
)
def test_a_value_is_what_its_author_meant(typed, meant):
    assert value(typed) == meant


def test_commas_split_only_outside_braces():
    assert as_list(value('globs: "*.ts", "src/*.{c,h}"')) == ["*.ts", "src/*.{c,h}"]


CLEAN = "---\ntool: Bash\nmatch: make café\nmode: block\n---\nNo 🚫.\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.encode("utf-16"),
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-be"),
        "# Make\n\n" + CLEAN,
        "Our rule about make\n" + CLEAN,
        "Make\n----\n\n" + CLEAN,
        "<!--\n  Licence\n  ---\n  MIT\n-->\n" + CLEAN,
        "// SPDX-License-Identifier: MIT\n" + CLEAN,
        f"```markdown\n{CLEAN}```\n",
        f"Here is the rule:\n\n````md\n{CLEAN}````",
        "```yaml\n" + CLEAN.replace("No", "```\nNo"),
        textwrap.indent(CLEAN, "    "),
        textwrap.indent(CLEAN, "\t").lstrip(),
        CLEAN.replace("---", "—"),
        CLEAN.replace("---", "-----"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN.rstrip(),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace(": ", ":\t"),
        CLEAN.replace(": ", ":"),
        CLEAN.replace("tool", "TOOL").replace("block", "Block"),
        CLEAN.replace("\nt", "\n  t").replace("\nm", "\n  m"),
    ],
)
def test_a_rule_holds_however_it_was_saved(project, saved):
    project.write(".claude/jit-context/tools/00-manual/rule.md", saved)
    assert project.bash("make café", env={"LANG": "C"}).reason.endswith("\nNo 🚫.")


def test_an_entry_saved_by_windows_arrives_with_its_accents(project):
    text = "---\nkeywords: café\n---\nThe “café” costs 5 €."
    project.write(".claude/jit-context/vocabulary/00-manual/a.md", text.encode("cp1252"))
    assert project.prompt("Open the café").context.endswith("The “café” costs 5 €.")


@pytest.mark.parametrize(
    "text",
    [
        "# Guide\n\n---\n\nNote: this is prose.\n\n---\nMore.",
        "# Guide\nAn example:\n```\n---\ntool: Bash\n---\n```\nMore.",
        "Guide\n-----\nText.\n\nOther\n-----\nMore.",
        "# Guide\nOne.\nTwo.\nThree.\nAn example:\n```\n---\ntool: Bash\n---\n```",
    ],
)
def test_a_document_with_lines_of_dashes_has_no_frontmatter(text):
    assert read_document(text.encode()) == ({}, text)


RULE = "tool: Bash\nmatch: x\n"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("tools", "tool: Bash\nmatch: ~a[b", ':3: match: "[" at column 2 is never closed'),
        ("tools", "tool: Bash\nmatch: ~(a)\\1", "back-reference"),
        ("tools", "tool: Bash\nmatch: " + "a" * 4097, "the limit is 4,096"),
        ("tools", RULE + "forbids: --force", ':4: forbids: is not a known key. Did you mean "forbid"?'),
        ("tools", RULE + "action: block", 'Did you mean "mode"?'),
        ("tools", RULE + "mode: blok", 'Did you mean "block"?'),
        ("tools", RULE + " mode: block", "is indented"),
        ("tools", RULE + "  unless: y", "is indented"),
        ("tools", RULE + "match: y", "is also on line 3"),
        ("tools", RULE + "mode block", 'is not a "key: value" line'),
        ("tools", RULE + "require: -n\nconfirm: Is it?", "cannot stand beside"),
        ("tools", RULE + "field: output\nmode: block", "cannot refuse it"),
        ("tools", RULE + "until: make", "needs `after`"),
        ("tools", RULE + "confirm: Is it?\nthreshold: 80%", "not a number from 0 to 1"),
        ("tools", "tool: Bsh\nmatch: x", 'Did you mean "Bash"?'),
        ("tools", "tool: Bash(git *)\nmatch: x", "is not a name"),
        ("tools", "match: x", "names no tool"),
        ("tools", "tool: Bash\nmode: block", "no trigger"),
        ("paths", "match: *.py", "use `globs`"),
        ("paths", "match: [:space:]", "second pair of brackets"),
        ("paths", "globs: '!*.py'", "only excludes"),
        ("paths", "globs: " + "{a,b}" * 30, "alternatives"),
        ("paths", "globs: *.py\nmode: block", "only a tool rule can block"),
        ("vocabulary", "keywords: a1\nmode: block", "only a tool rule can block"),
        ("vocabulary", "title: Nothing", "no trigger"),
        ("vocabulary", "keywords: file", "none can fire"),
    ],
)
def test_a_refusal_names_file_line_and_mend_and_silences_no_other_entry(project, name, text, said):
    project.entry(f"{name}/broken", text)
    project.entry("tools/sound", "tool: Bash\nmatch: make\nmode: block")
    first = project.bash("make")
    assert first.decision == "deny"
    for told in (first.message, first.context):
        assert f"{name}/00-manual/broken.md:" in told and said in told and "is not in force" in told
    assert project.bash("ls").raw == {}


@pytest.mark.parametrize(
    ("path", "data", "said"),
    [
        ("tools/00-manual/a.md", CLEAN.encode() + b"\xff\n", "stray byte is in line 7"),
        ("tools/00-manual/a.md", CLEAN + "x" * 1_000_000, "larger than 1 MB"),
        ("tools/00-manual/a.md", CLEAN.replace("---\nNo", "--- x\nNo"), "never closed"),
        ("tools/00-manual/a.md", "", "no frontmatter"),
        ("tools/00-manual/a.md.txt", CLEAN, "ends in .md"),
        ("tools/a.md", CLEAN, "outside any layer"),
        ("a.md", CLEAN, "outside any dimension"),
        ("b.md", "\ufeff" + CLEAN, "outside any dimension"),
        ("tools/00-manual/a.txt", CLEAN.encode("utf-16"), "ends in .md"),
        ("tool/00-manual/a.md", CLEAN, "outside any dimension"),
        ("config.env", "\nDYNAMIC_RULES_VOCAB_PATHS=maybe", "config.env:2: "),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_count_fails_the_rebuild(project, path, data, said):
    project.write(f".claude/jit-context/{path}", data)
    assert said in project.jit("rebuild", status=1)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("tool: Bash\nmatch: git push.*--force", "Put ~ before"),
        ("tool: Bash\nmatch: git push *", "only a star"),
        ("tool: Edit\nmatch: *.lock", "use `globs`"),
    ],
)
def test_a_refusing_rule_that_hardly_means_what_it_says_is_announced(project, rule, said):
    project.entry("tools/.odd", f"{rule}\nmode: block")
    assert said in project.start().message


def test_lesser_slips_are_reported_and_the_entry_stays_in_force(project):
    project.entry("vocabulary/a", "keywords: billing, file\ntitel: A", "x" * 12_000)
    project.entry("tools/b", "tool: Bash\nmatch: ^git\\s+push")
    project.entry("paths/c", r"match: \d+\.sql")
    project.write(".claude/jit-context/tools/00-manual/00-README.md", "---\ntitle: About\n---\nA note.")
    output = project.jit("rebuild")
    for said in (
        'Did you mean "title"',
        "blacklisted",
        "too long",
        "Put ~ before",
        "[[:digit:]]",
        "3 entries",
    ):
        assert said in output
    project.jit("rebuild", "--strict", status=1)


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from([*"-:#'\"[]{},|>&*!\\\n\t \r", "\n  ", "- ", "match: ", "fires:", "file: ", "é", "a"]),
        max_size=25,
    )
)
def test_any_frontmatter_is_read_or_refused(pieces):
    try:
        fields, body = read_document(f"---\nfires: {''.join(pieces)}\n---\nBody".encode())
    except Broken as fault:
        assert fault.line >= 1
    else:
        assert "fires" in fields and body.endswith("Body")


@given(
    st.text("ab1 #'\"[]{},:|>*!~\\-“”", min_size=1, max_size=12) | st.sampled_from(["yes", "null", "a\nb", "a\n---\nb"])
)
def test_what_we_write_reads_back_unchanged_here_and_as_yaml(text):
    meant = {"match": text, "title": text, "forbid": [text], "fires": [{"command": text, "file": text}]}
    written = render(meant, "")
    assert {key: field.value for key, field in read_document(written.encode())[0].items()} == meant
    assert next(yaml.safe_load_all(written)) == meant
