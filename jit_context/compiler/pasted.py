"""Take off what comes along when a value is pasted from a shell, a chat or another tool's settings.

A value is changed only where it can mean one thing, and only so that it still matches all that it did as typed. What
could mean two things is left as it is, for `doubts` to announce.
"""

import re
from collections.abc import Callable

from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Value

_COMMENT_OR_QUOTE = re.compile(
    r"""\\.|"[^"]*"|(?<!\w)'[^']*'|\[[^\[\]]*\]|(?P<comment>(?<=\S)(?:\s++#(?:\s|$)|\s{2,}+#).*)"""
)
_ONLY_WORDS = re.compile(r"(?:[^\\\[\](){}|*+^$]|\([^\\()|]*\))*")
_WRAPPED = re.compile(r"(`+)\s*([^`]+?)\s*\1|[“„]([^“”]+)[”“]|‘([^‘’]+)’")
_QUOTED = re.compile(r"""(["'])(-[^"']*)\1""")
_SHELL_PROMPT = re.compile(r"^(?:[$%❯➜]|PS>|\S+@\S+[$%#]|PS [A-Z]:\S*>) +(?=[\w./])|^> +(?=[a-z]+ [a-z-])")
_BETWEEN_FLAGS = re.compile(r"""(?:,\s*|/|;\s*|\s+or\s+)(?=["'`]?--?[A-Za-z])""")
_LONE_FLAG = re.compile(r"""["'`]?(?:--[A-Za-z][\w*-]*|-[a-z]+|-[A-Z])["'`]?""")
_OWN_SUBJECT = {"bash", "shell", "read", "edit", "write", "notebookedit", "glob", "grep", "webfetch", "skill"}


def mend(form: Form, dimension: str) -> None:
    if "tool" in form:
        _change(form, "tool", _mend_tool)
    if dimension == "vocabulary":
        return
    if not reads_free_text(form, dimension):
        if "match" in form and not form.fields["match"].quoted:
            _change(form, "match", without_comment)
        for key in ("match", "unless"):
            _change(form, key, _mend_command)
    for key in ("until", "command"):
        _change(form, key, _mend_command)
    for key in ("require", "forbid"):
        _change(form, key, _mend_flags)


def reads_free_text(form: Form, dimension: str) -> bool:
    """Its subject is prose or code, in which a `#` or a backtick may be just what is looked for."""
    if dimension != "tools":
        return dimension != "paths"
    names = {name.strip().lower() for item in form.commas("tool") for name in item.split("|")}
    return "field" in form or form.text("scope").lower() == "text" or not names <= _OWN_SUBJECT


def _change(form: Form, key: str, change: Callable[[str], str]) -> None:
    if key not in form:
        return
    field = form.fields[key]
    value: Value = field.value
    if isinstance(value, str):
        value = change(value)
    elif isinstance(value, list):
        value = [change(item) if isinstance(item, str) else item for item in value]
    form.fields[key] = field._replace(value=value)


def find_comment(text: str) -> str:
    """The end of the text, from a `#` that is set off as a comment is. In `issue #12` it is not."""
    if "#" not in text:
        return ""
    return next((found["comment"] for found in _COMMENT_OR_QUOTE.finditer(text) if found["comment"]), "")


def without_comment(text: str) -> str:
    """A comment with a regex's signs in it may be a part of the regex."""
    comment = find_comment(text)
    return text.removesuffix(comment) if _ONLY_WORDS.fullmatch(comment) else text


def unwrap(text: str) -> str:
    """Without the backticks or typographic quotes that stand around the whole of it."""
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _mend_command(text: str) -> str:
    if text.startswith("~`"):
        return "~" + unwrap(text[1:])
    return _SHELL_PROMPT.sub("", unwrap(text))


def _mend_flags(text: str) -> str:
    """`--force/-f` and `"--force", "-f"` are both `--force|-f`."""
    items = [item.strip() for item in unwrap(text).split("|")]
    flags = [flag for item in items for flag in _BETWEEN_FLAGS.split(item)]
    if all(_LONE_FLAG.fullmatch(flag) for flag in flags):
        return "|".join(_QUOTED.sub(r"\2", unwrap(flag)) for flag in flags)
    return unwrap(text)


def _mend_tool(text: str) -> str:
    names = text.replace("`", "").split("/")
    return "|".join(names) if all(name.strip().lower() in _OWN_SUBJECT for name in names) else text.replace("`", "")
