import re

from jit_context.model import limits
from tests.project import REPOSITORY


def test_the_manuals_table_has_every_limit_and_no_other():
    page = (REPOSITORY / "docs/limits.md").read_text("utf-8")
    in_the_table = []
    for what, most, past_it in re.findall(r"^\| (.+) \| (\d.+) \| (.+) \|$", page, re.M):
        in_the_table.append((what, most, in_the_table[-1][2] if past_it == "The same." else past_it))
    every_limit = [value for value in vars(limits).values() if isinstance(value, limits.Limit)]
    in_the_code = [(limit.what, f"{limit.most:,} {limit.unit}", limit.past_it) for limit in every_limit]
    assert in_the_code and sorted(in_the_table) == sorted(in_the_code)
