from hypothesis import given, settings
from hypothesis import strategies as st

from jit_context.compiler.index_writer import IndexWriter
from jit_context.index.ranking import rank_sections
from jit_context.index.table import Table

SECTIONS = [
    "## Naming\nName tests after the behaviour that they show.",
    "## Retries\nRetry a failed request twice, with a growing delay.",
    "## Logging\nNever log a token. Log each of the retries once.",
    "",
]


def test_sections_are_ranked_by_their_headings_and_text():
    assert [place for place, _ in rank_sections(SECTIONS, "add retries to the client")] == [1, 2]
    assert [place for place, _ in rank_sections(SECTIONS, "src/logging/tokens.py")] == [2]
    assert rank_sections(SECTIONS, "bake a cake") == rank_sections([], "retries") == rank_sections([""], "x") == []


@settings(max_examples=40)
@given(st.dictionaries(st.text("ab é\t", min_size=1, max_size=4), st.integers(0, 1500), min_size=1, max_size=60))
def test_one_row_is_found_as_a_search_of_all_rows_finds_it(lengths):
    writer = IndexWriter()
    for kind in ("a", "term", "z"):
        for key, length in lengths.items():
            writer.add(kind, key, kind, "x" * length)
    table = Table(writer.render())
    for kind in ("a", "term", "z", "absent"):
        for key in [*lengths, "", "c", "aaaaa"]:
            assert [table.row(kind, key)] == (table.rows(kind, key) or [[]])
