import random
import re
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.patterns import compile_globs, compile_regex
from jit_context.compiler.problems import Broken
from jit_context.index.pattern import fold, search
from jit_context.index.regex_search import search_in_time
from jit_context.index.table import Table, unescape
from jit_context.match.touch import deciding_pattern

POSIX = [
    "a",
    "b",
    "abc",
    "cabbac",
    "/",
    r"\.",
    ".",
    ".*",
    "[ab]",
    "[^a]",
    "[[:space:]]",
    "[[:alpha:]/]",
    "[]a]",
    r"\n",
    " ",
]


def some_pattern(chance, atoms, depth=2, anchored=True):
    parts = []
    for _ in range(chance.randint(1, 4)):
        if depth and chance.random() < 0.25:
            atom = (
                "(" + "|".join(some_pattern(chance, atoms, depth - 1, False) for _ in range(chance.randint(1, 3))) + ")"
            )
        else:
            atom = chance.choice(atoms)
        parts.append(atom + (chance.choice(["", "", "", "", "*", "+", "?"]) if atom[-1] != "*" else ""))
    return "^" * (anchored and chance.random() < 0.3) + "".join(parts) + "$" * (anchored and chance.random() < 0.3)


def some_text(chance, extra=()):
    return "".join(
        chance.choices(["a", "b", "c", "abc", "cabbac", "/", ".", " ", "\n", "]", *extra], k=chance.randint(0, 6))
    )


@pytest.mark.parametrize("awk", ["gawk", "mawk"])
def test_patterns_agree_with_real_awk(awk):
    if not shutil.which(awk):
        pytest.skip(f"{awk} is not installed")
    chance = random.Random(1)
    cases = [
        (pattern, some_text(chance)) for pattern in [some_pattern(chance, POSIX) for _ in range(300)] for _ in range(10)
    ]
    program = 'BEGIN { RS = "@"; FS = "%" } { print ($2 ~ $1) }'
    given_text = "".join(f"{pattern}%{text}@" for pattern, text in cases)
    answers = subprocess.run(
        [awk, program], input=given_text, capture_output=True, text=True, check=True
    ).stdout.split()
    assert 300 < answers.count("1") < 2700
    assert [
        case
        for case, answer in zip(cases, answers, strict=True)
        if search(compile_regex(case[0])[0], case[1]) != int(answer)
    ] == []


@pytest.mark.parametrize("copies", [1, 20], ids=["few patterns are scanned", "many are looked up"])
def test_neither_the_literal_filter_nor_the_index_drops_a_match(copies):
    chance = random.Random(2)
    atoms = [*POSIX, r"\w", "(?=ab)", "(?!abc)", "(?<=b)", "(?i:ABC)", "a{2}", "b{0,2}", "İK", r"(\b)", "cba\\\\'bc"]
    patterns = [compile_regex("(?i)" * (n % 5 == 0) + some_pattern(chance, atoms, 1))[0] for n in range(15 * copies)]
    sheet = IndexWriter()
    for number, pattern in enumerate(patterns):
        sheet.add_pattern("path", pattern, str(number))
    table = Table(sheet.render())
    too_slow = set()
    matches = 0
    for _ in range(1500 // copies):
        text = some_text(chance, ["ABC", "İK", "ık", "cba\\'bc"])
        picked = {int(unescape(row[0])) for row in table.candidates("path", fold(text))}
        for number in set(range(len(patterns))) - too_slow:
            try:
                unfiltered = search_in_time(patterns[number]["regex"], text)
                assert unfiltered == (number in picked and search(patterns[number], text))
                matches += unfiltered
            except TimeoutError:
                too_slow.add(number)
    assert matches > 1000 and len(too_slow) < 10


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*r"ab.*+?()[]{}|^$\-,1:", "[:alpha:]", "(?", "=", "{2,3}", r"\s"]), max_size=10))
def test_any_pattern_compiles_for_both_engines_or_is_refused_by_column(pieces):
    try:
        pattern = compile_regex("".join(pieces))[0]
    except Broken as fault:
        assert "at column" in str(fault)
    else:
        assert bool(re.search(pattern["regex"], "ab-1")) == search(pattern, "ab-1")


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        (r"\bgit\s+push\b", "git\tpush", "legit push"),
        (r"(?i)drop\s\w+", "DROP table", "DROP"),
        (r"rm(?! -i)", "rm x", "rm -i x"),
        (r"(?<!a|bc)d", "cd", "bcd"),
        (r"^a.b$", "a\nb", "a\nb\n"),
        (r"^[[:alpha:]]+\.md", "café.md", "caf3.md"),
        (r"[;&|[:space:]]x", "&x", "yx"),
        (r"a{2,3}b{", "aab{", "ab{"),
    ],
)
def test_a_pattern_means_in_the_hook_what_its_author_meant(project, pattern, yes, no):
    project.entry("replies/rule", f"match: {pattern}")
    assert [project.stop(text).decision for text in (yes, yes, no)] == ["block", "block", None]


@pytest.mark.parametrize(
    ("globs", "yes", "no"),
    [
        (["*.py"], "a/b/c.py", "a.pyc"),
        (["src/*.py"], "src/a.py", "lib/src/a.py"),
        (["/a.py"], "a.py", "b/a.py"),
        (["./src/**"], "src/a/b", "lib/src/a"),
        (["**/*.{ts,tsx}"], "a.tsx", "a.js"),
        (["docs"], "a/docs/b.md", "a/docsy.md"),
        (["*.ts", "!*.test.ts"], "a.ts", "a.test.ts"),
    ],
)
def test_globs_are_as_in_gitignore(globs, yes, no):
    assert [bool(deciding_pattern(compile_globs(globs), [path, "/" + path])) for path in (yes, no)] == [True, False]
