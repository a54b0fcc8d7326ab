from jit_context.model import limits
from tests.project import REPOSITORY


def test_the_manuals_table_has_every_limit():
    page = (REPOSITORY / "docs/limits.md").read_text("utf-8")
    every_limit = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    rows = [f"| {limit.what} | {limit.most:,} {limit.unit} | {limit.past_it} |" for limit in every_limit]
    assert rows and [row for row in rows if row not in page] == []
