"""hookify's rules. Each is a list of conditions that must all hold, on case-blind Python regexes."""

import re
from itertools import product
from typing import NamedTuple

from jit_context.compiler.ere import Node, Parser
from jit_context.compiler.form import Form
from jit_context.compiler.problems import Broken, shorten
from jit_context.sources.draft import Frontmatter
from jit_context.sources.importers.rules import Rule
from jit_context.sources.project import as_glob

# In the texts that a regex matches, these stand for any text, the start, the end, and any one character.
_GAP, _START, _END, _ONE = "\0", "\1", "\2", "\3"
_MOST_SPELLINGS = 32


class _TooRich(Exception):
    """The regex cannot be written out as a short list of texts."""


def _spell(node: Node) -> list[str]:
    """Return every text that a part of a regex matches, with marks for what is no text."""
    if node.kind == "group":
        found = [text for branch in node.branches for text in _join([_spell(part) for part in branch])]
    elif node.kind == "repeat" and node.most == 1:
        once = _spell(node.branches[0][0])
        found = once if node.least else ["", *once]
    elif node.kind == "repeat" and node.most is None and (inner := _spell(node.branches[0][0])) in ([_ONE], [" "]):
        found = [_GAP if inner == [_ONE] else " "]
    elif node.kind == "set" and node.text[1:-1].isalnum():
        found = list(node.text[1:-1])
    elif node.kind == "char":
        found = [node.text]
    elif mark := {"any": _ONE, "start": _START, "end": _END}.get(node.kind) or {r"\s": " "}.get(node.text):
        found = [mark]
    elif node.text == r"\b":
        found = [""]
    else:
        raise _TooRich
    if len(found) > _MOST_SPELLINGS or (node.kind == "group" and node.text not in ("", "?:", "?i:")):
        raise _TooRich
    return found


def _join(parts: list[list[str]]) -> list[str]:
    texts = [""]
    for choices in parts:
        texts = [text + choice for text, choice in product(texts, choices)]
        if len(texts) > _MOST_SPELLINGS:
            raise _TooRich
    return texts


def _spellings(regex: str, wanted: str) -> list[str]:
    try:
        return list(dict.fromkeys(_spell(Parser(regex).tree)))
    except _TooRich:
        raise Broken(f'"{shorten(regex)}" cannot be said as {wanted}. Write this entry by hand.') from None


def _as_texts(regex: str) -> list[str]:
    texts = [text.strip(f"{_GAP}{_START}{_END} ") for text in _spellings(regex, "plain words")]
    if not all(text and text.isprintable() for text in texts):
        raise Broken(f'"{shorten(regex)}" cannot be said as plain words. Write this entry by hand.')
    return texts


def _as_globs(regex: str) -> list[str]:
    """Return the globs for a regex that is searched for in a whole path."""
    globs = []
    for text in _spellings(regex, "globs"):
        path = as_glob(text.strip(_START + _END).strip(_GAP)).replace(_ONE, "?")
        if _START in path or _END in path:
            raise Broken(f'"{shorten(regex)}" has an anchor in its middle. Write this entry by hand.')
        at_root = text.startswith(_START) and text[1:2] != _GAP
        head = "/" if at_root else "**/" if path.startswith("/") else "**/*"
        tail = "" if text.endswith(_END) and text[-2:-1] != _GAP else "**" if path.endswith("/") else "*"
        # A gap may stay within one name, or cross folders.
        globs.append((head + path.lstrip("/") + tail).replace(_GAP, "{*,*/**/*}"))
    return globs


_TEXT = "content"
_SUBJECTS = {"bash": "command", "file": _TEXT, "all": _TEXT, "stop": "reason", "prompt": "user_prompt"}
_SAME_FIELD = {"new_text": _TEXT, "new_string": _TEXT}
_LITERAL = {"contains": "{}", "not_contains": "{}", "equals": "^{}$", "starts_with": "^{}", "ends_with": "{}$"}
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<\w+>|\(\?i\)|\.", re.S)
_STARTS_WITH_PROGRAM = re.compile(r"(\^|\\b|\(\?:|\(|\(\?i\))*[a-z][a-z0-9.-]*(\\[sb]| |\||\)|$)")
_ANY_TEXT = re.compile(r"\^?\(?(\.|\[\\s\\S\])[*+]\)?\$?|\^|\.|\\S")
_NO_TEXT = "The hookify rule {} applies here."
_IN_COMMANDS = " in commands"  # ends the name of the second entry of a rule on all events
_BY_HAND = "Write this entry by hand."


class _Condition(NamedTuple):
    field: str
    operator: str
    text: str

    @property
    def is_negative(self) -> bool:
        return self.operator == "not_contains"

    def regex(self, many_lines: bool = False) -> str:
        if self.operator in _LITERAL:
            return _LITERAL[self.operator].format(re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", self.text))
        # Python's dot stops at the end of a line, and ours does not.
        ours = {r"\A": "^", r"\Z": "$", "(?i)": "", ".": r"[^\n]" if many_lines else "."}
        return _TOKEN.sub(lambda token: "(" if token[0][:3] == "(?P" else ours.get(token[0], token[0]), self.text)


def requote(text: str) -> str:
    """hookify takes a pattern's quotes off and undoes no escapes, as our single quotes do."""
    quoted = r"""^([ \t-]*pattern:[ \t]*)(["'])(.*)\2[ \t]*$"""
    head, close, body = text.lstrip().partition("\n---")
    head = re.sub(quoted, lambda line: line[1] + "'" + line[3].replace("'", "''") + "'", head, flags=re.M)
    return head + close + body


def origins(name: str, text: str) -> dict[str, str]:
    """Return each name that a rule's entries may have, with all the text that they can get from the rule."""
    return dict.fromkeys([name, name + _IN_COMMANDS], f"{text}\n{_NO_TEXT.format(name)}")


def convert(rule: Rule) -> None:
    form = rule.form
    if "enabled" in form and not form.switch("enabled"):
        rule.note("left alone", "It is switched off.")
        return
    event = form.choice("event", _SUBJECTS) or "all"
    blocks = form.choice("action", ("warn", "block")) == "block"
    conditions = _conditions(form, event)
    fields = {condition.field for condition in conditions}
    rule.body = rule.body or _NO_TEXT.format(rule.name)
    if event == "stop":
        _on_stop(rule, conditions, blocks)
    elif event == "prompt" or fields == {"user_prompt"}:
        _on_prompt(rule, conditions, blocks)
    else:
        _on_tools(rule, conditions, blocks)
    if event == "all" and "conditions" not in form:
        _on_tools(rule, [conditions[0]._replace(field="command")], blocks, suffix=_IN_COMMANDS)
        rule.note("changed", "With `event: all`, it holds for commands and written text, but not prompts or replies.")
    if form.file.endswith(".local.md"):
        rule.note("loads twice", "hookify still applies it. Delete it once you are happy with the entry.")
    else:
        rule.note("changed", "hookify reads only files that end in .local.md, so this rule is in force only now.")


def _on_tools(rule: Rule, conditions: list[_Condition], blocks: bool, suffix: str = "") -> None:
    fields = {condition.field for condition in conditions}
    tools = "Bash" if "command" in fields else "WebFetch" if "url" in fields else "Edit|Write|MultiEdit"
    trigger = _on_call(conditions)
    about = {"tool": rule.form.text("tool_matcher") or tools, "mode": "block" if blocks else ""}
    rule.write("tools", {**about, **trigger}, suffix)
    if blocks and "command" in fields and not trigger["scope"]:
        rule.note(
            "changed", "It passes a mere mention, as in `echo ... > file`. To refuse that too, add `scope: text`."
        )


def _conditions(form: Form, event: str) -> list[_Condition]:
    if "conditions" not in form:
        if "pattern" not in form:
            raise Broken("It has no trigger. Give it a `pattern` or `conditions`.")
        return [_Condition(_SUBJECTS[event], "regex_match", form.text("pattern"))]
    conditions = []
    for item in form.fields["conditions"].value:
        if not isinstance(item, dict) or not all(item.get(key) for key in ("field", "pattern")):
            raise form.broken("conditions", "each needs a `field` and a `pattern`. Add them.")
        field, operator = str(item["field"]), str(item.get("operator", "regex_match"))
        if operator not in ("regex_match", *_LITERAL):
            raise form.broken("conditions", f'"{shorten(operator)}" is no operator. Use {", ".join(_LITERAL)}.')
        conditions.append(_Condition(_SAME_FIELD.get(field, field), operator, str(item["pattern"])))
    return conditions


def _allow_only(conditions: list[_Condition], *fields: str) -> None:
    if other := next((condition.field for condition in conditions if condition.field not in fields), None):
        raise Broken(f"Its condition on `{shorten(other)}` has no equivalent here. {_BY_HAND}")


def _matching(conditions: list[_Condition], many_lines: bool) -> Frontmatter:
    """Return `match` and `unless` for conditions on one subject. Only regexes ignore case."""
    wanted = [condition for condition in conditions if not condition.is_negative]
    regexes = [condition.regex(many_lines) for condition in wanted]
    whole = "^" + "".join(f"(?=.*({regex}))" for regex in regexes) if len(regexes) > 1 else "".join(regexes)
    case = "(?i)" if any(condition.operator == "regex_match" for condition in wanted) else ""
    unless = [f"~{condition.regex()}" for condition in conditions if condition.is_negative]
    return {"match": f"~{case}{whole or '.*'}", "unless": unless}


def _on_call(conditions: list[_Condition]) -> Frontmatter:
    first = conditions[0].field
    if first in ("command", "url"):
        _allow_only(conditions, first)
        # Several conditions may each hold in a different command of one line.
        whole_line = first == "command" and len(conditions) > 1
        # A key or a password is no command, and is as bad in an `echo` as anywhere.
        is_text = whole_line or (first == "command" and not _STARTS_WITH_PROGRAM.match(conditions[0].regex()))
        return {**_matching(conditions, whole_line), "scope": "text" if is_text else ""}
    _allow_only(conditions, "file_path", _TEXT)
    on_path = sorted((one for one in conditions if one.field == "file_path"), key=lambda one: one.is_negative)
    on_text = [condition for condition in conditions if condition.field == _TEXT]
    if not on_text:
        return _matching(on_path, many_lines=False)
    wanted = sum(not condition.is_negative for condition in on_path)
    if wanted > 1:
        raise Broken(f"It has several conditions on `file_path` beside one on the text. {_BY_HAND}")
    globs = [f"!{glob}" if one.is_negative else glob for one in on_path for glob in _as_globs(one.regex())]
    if globs and not wanted:
        globs.insert(0, "**")  # exclusions need something to exclude from
    return {"field": _TEXT, **_matching(on_text, many_lines=True), "globs": globs}


def _on_stop(rule: Rule, conditions: list[_Condition], blocks: bool) -> None:
    unrun = [one for one in conditions if one.field == "transcript" and one.is_negative]
    others = [condition for condition in conditions if condition not in unrun]
    _allow_only(others, "reason")
    commands = [command.strip() for condition in unrun for command in condition.text.split("|")]
    fields = {**_matching(others, True), "after": "**" if commands else "", "until": commands}
    rule.write("replies", {**fields, "mode": "block" if blocks else ""})
    if commands:
        rule.note(
            "changed", f"The transcript is not searched. It fires after edits, until {' or '.join(commands)} runs."
        )
    if not blocks:
        rule.note("changed", "It only warned. The entry sends the agent back, once a turn.")


def _on_prompt(rule: Rule, conditions: list[_Condition], blocks: bool) -> None:
    _allow_only(conditions, "user_prompt")
    wanted = [condition for condition in conditions if not condition.is_negative]
    if len(wanted) > 1:
        raise Broken(f"Keywords can say one condition on the prompt, and it has {len(wanted)}. {_BY_HAND}")
    fields = {"mode": "repeat", "unless": _matching(conditions, many_lines=True)["unless"]}
    if not wanted or _ANY_TEXT.fullmatch(wanted[0].regex()):
        rule.write("vocabulary", {"always": "true", **fields})
    else:
        rule.write("vocabulary", {"keywords": ", ".join(_as_texts(wanted[0].regex())), **fields})
        rule.note("changed", "It fires on whole words, anywhere in the prompt.")
    if blocks:
        rule.note("changed", "A prompt cannot be refused, so the entry only reminds.")
