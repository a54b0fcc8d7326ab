"""An edit to a JSON text changes that value alone."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jit_context.hosts.json_text import JsonText

TEXTS = st.text('a"\\/*,{ \u2028é', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda values: st.lists(values, max_size=3) | st.dictionaries(TEXTS, values, max_size=3),
    max_leaves=6,
)
GAPS = st.sampled_from(["", " ", "\n", "\n\t", ' // NOTE, "x\n', "/* NOTE } */"])


def written(value, gap):
    """As JSON, with a space or a comment wherever one may stand."""
    if isinstance(value, dict):
        members = [f"{gap()}{json.dumps(key)}{gap()}:{written(item, gap)}" for key, item in value.items()]
        text = "{" + (",".join(members) or gap()) + "}"
    elif isinstance(value, list):
        text = "[" + (",".join(written(item, gap) for item in value) or gap()) + "]"
    else:
        text = json.dumps(value, ensure_ascii=False)
    return gap() + text + gap()


@given(st.dictionaries(TEXTS, VALUES, min_size=1, max_size=3), VALUES, st.data())
def test_any_edit_gives_the_right_data_and_keeps_every_comment(settings, value, data):
    text = written(settings, lambda: data.draw(GAPS))
    document = JsonText(text)
    document.set(("list",), [])
    document.append(("list",), value)
    document.append(("list",), 2)
    assert document.data == settings | {"list": [value, 2]}
    for key in data.draw(st.permutations(list(document.data))):
        expected = {other: item for other, item in document.data.items() if other != key}
        document.remove((key,))
        assert document.data == expected
    assert document.text.count("NOTE") == text.count("NOTE")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{}\n", '{\n  "b": [\n    1\n  ]\n}\n'),
        ('{"a": 1e+3}', '{"a": 1e+3, "b": [1]}'),
        ('{\n\t"a": [1,2] // why\n}', '{\n\t"a": [1,2], // why\n\t"b": [\n\t\t1\n\t]\n}'),
        (
            '// a\n{\n    "a": "\\u00e9"\n}\n\n',
            '// a\n{\n    "a": "\\u00e9",\n    "b": [\n        1\n    ]\n}\n\n',
        ),
    ],
)
def test_a_new_key_follows_the_layout_and_leaves_no_trace(before, after):
    document = JsonText(before)
    document.set(("b",), [1])
    assert document.text == after
    document.remove(("b",))
    assert document.text == before
