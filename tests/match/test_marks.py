"""A letter with a combining mark is a letter, on every path to the regex engine."""

import pytest
import regex

from jit_context.compiler.patterns import compile_regex
from jit_context.index.pattern import search

HINDI, DECOMPOSED = "हिंदी", "cafe\u0301"


@pytest.mark.parametrize("letters", ["[[:alpha:]]", r"\w"])
def test_the_hook_and_a_trial_both_refuse(project, letters):
    project.entry("tools/docs", f"tool: Edit\nmatch: ~^docs/{letters}+[.]md$\nmode: block")
    paths = [f"docs/{name}.md" for name in (HINDI, DECOMPOSED, f"{HINDI}।")]
    assert [project.edit(path).decision for path in paths] == ["deny", "deny", None]
    assert project.json("dry-run", "--tool", "Edit", "--file", paths[0])["verdict"] == "deny"


@pytest.mark.parametrize(
    "pattern",
    [r"^[[:alnum:]_]+$", r"[^[:alpha:]]", r"\W", r"^[\w-]+$", r"[^\w]", r"[\W]", r"cafe\b", r"\bदी", r"e\B", r"\>$"],
)
def test_marks_count_as_they_do_in_the_regex_library(pattern):
    compiled = compile_regex(pattern)[0]
    for text in (HINDI, DECOMPOSED, f"{DECOMPOSED} {HINDI}", f"{DECOMPOSED}—x", "தமிழ்"):
        assert search(compiled, text) == bool(regex.search(compiled["regex"], text)), text
