"""Check one entry, and compile it into the fields that its index holds."""

import re
from typing import Any

from jit_context.compiler import doubts, keys, pasted
from jit_context.compiler.form import Form, closest
from jit_context.compiler.frontmatter import split_commas
from jit_context.compiler.patterns import any_of, compile_match, compile_regex
from jit_context.compiler.problems import Broken, shorten
from jit_context.compiler.settings import Settings
from jit_context.model import limits, tools
from jit_context.model.entry import (
    AS_TEXT,
    ASK,
    BLOCK,
    CONTEXT_BYTES,
    FACTS,
    JEV_RULES,
    MASK,
    NAMED,
    PRINTED,
    REASON_BYTES,
    REMIND,
    SHOWS_SECRET,
    SQL,
    Entry,
    Pattern,
    dimension_of,
    is_map_document,
)

_BETWEEN_KEYWORDS = re.compile(r"[,，、;；|•·\n\t]| / ")
Fields = dict[str, Any]
_FIELDS = ("content", "output", "published")
_ROOM_FOR_HEADING = 400


def compile_entry(form: Form, body: str, digest: str, settings: Settings) -> Entry:
    """Raises Broken, and leaves lesser problems on the form."""
    dimension = dimension_of(form.file)
    keys.check_keys(form, dimension)
    pasted.mend(form, dimension)
    modes = keys.read_modes(form, dimension)
    action = _action(form, modes)
    fields: Fields = {
        "file": form.file,
        "digest": digest,
        "title": shorten(" ".join(form.text("title").split()), 200),
        "description": _description(form),
        "action": action,
        "once": "once" in modes or (dimension in ("vocabulary", "paths") and "repeat" not in modes),
        "shadow": "shadow" in modes,
        "unless": _matches(form, "unless"),
        "branch": _branch_globs(form),
        "agents": form.names("agent"),
        "hosts": _hosts(form),
    }
    fields |= _question(form, action)
    if dimension == "vocabulary":
        fields |= _vocabulary(form, body, settings)
    elif dimension == "paths":
        fields |= _paths(form)
    else:
        fields |= _sleep(form) | (_tools(form, action) if dimension == "tools" else _replies(form))
    room = REASON_BYTES if "before" in form else CONTEXT_BYTES
    if (size := len(body.encode())) > room - _ROOM_FOR_HEADING and action == REMIND:
        too_long = (
            f"{size:,} bytes is too long for one event, so the agent gets its opening, the sections that fit best, "
            "and a list of its other headings. Split it to have it all delivered."
        )
        form.say("warning", "body", too_long)
    elif not body and "source" not in form and action == REMIND and not (fields.get("require") or fields.get("forbid")):
        form.say("warning", "body", "is empty. Write what the agent should know under the frontmatter.")
    entry = Entry({name: value for name, value in fields.items() if value != getattr(Entry, name)})
    doubts.check(form, entry, body)
    return entry


def _action(form: Form, modes: set[str]) -> str:
    action = next((action for action in (BLOCK, ASK, MASK) if action in modes), REMIND)
    if MASK not in modes:
        return action
    if form.choice("field", _FIELDS) != "output":
        raise form.broken("mode", "only a call's output can be masked. Add `field: output`.")
    if "confirm" in form:
        raise form.broken("confirm", "would send Jev the text that is to be masked. Drop it.")
    if "once" in modes:
        raise form.broken("mode", "a mask that held only once would show the text the next time. Drop `once`.")
    if "match" not in form and _fact(form) != SHOWS_SECRET:
        raise form.broken("mode", f"a mask needs `match`, which says what to mask, or `only_if: {SHOWS_SECRET}`.")
    return action


def _fact(form: Form) -> str:
    return form.choice("only_if", FACTS)


def _hosts(form: Form) -> list[str]:
    names = form.names("host")
    if names:
        from jit_context.hosts.setups import SETUPS  # which loads every host's adapter

        if unknown := [name for name in names if name not in SETUPS]:
            raise form.broken("host", f'no host is called "{shorten(unknown[0])}". Use {", ".join(SETUPS)}.')
    return names


def _before(form: Form, paths: list[Pattern]) -> Fields:
    items = []
    for text in form.alternatives("before"):
        items += [text] if text.startswith("~") else split_commas(text.replace(";", ","))
    commands = [item for item in items if item.lower() != "edit"]
    before_edit = len(commands) < len(items)
    if before_edit and not paths:
        raise form.broken("before", "`edit` stands for an edit of the entry's own files. Name them in `globs`.")
    return {"before": [form.pattern("before", text, compile_match) for text in commands], "before_edit": before_edit}


def _description(form: Form) -> str:
    text = " ".join(form.text("description").split())
    if len(text) > limits.DESCRIPTION.most:
        form.say("warning", "description", limits.DESCRIPTION.notice())
    return shorten(text, limits.DESCRIPTION.most)


def _no_trigger(form: Form, fix: str) -> Broken:
    if not form.fields:
        return Broken(f"It has no frontmatter, so no trigger. Between two --- lines at the very top, {fix}.")
    return Broken(f"It has no trigger. To its frontmatter, {fix}.")


def _matches(form: Form, key: str) -> list[Pattern]:
    return [form.pattern(key, text, compile_match) for text in form.alternatives(key)]


def _regexes(form: Form) -> list[Pattern]:
    texts = [text if text.startswith("~/") else text.removeprefix("~") for text in form.texts("match")]
    return [form.pattern("match", text, compile_regex) for text in texts]


def _vocabulary(form: Form, body: str, settings: Settings) -> Fields:
    keywords = [word for item in form.texts("keywords") for word in _BETWEEN_KEYWORDS.split(item)]
    fields: Fields = {"keywords": [word.strip(" \"'“”‘’`") for word in keywords if word.strip()]}
    fields["always"] = form.switch("always")
    if form.file.startswith(f"{JEV_RULES}/"):
        fields["always"] |= not ("description" in form or fields["keywords"])
    elif is_map_document(form.file):
        fields["document"] = True
        fields["always"] = False  # jev-rules ignores the key there
        if "description" not in form:
            fields["description"] = _describe_document(body)
    described = "description" in form or "confirm" in form or fields.get("description")
    fields["judged"] = bool(described) and not (fields["keywords"] or fields["always"])
    fields |= {"paths": form.globs("globs"), "command": _matches(form, "command"), "within": form.globs("within")}
    if settings.vocabulary_on_paths:
        names = [settings.module_prefix + name.strip("/") for name in _module_names(body)]
        fields["paths"] += [{"text": f"{name}/", "words": [f"{name}/"]} for name in names]
    fields |= _before(form, fields["paths"])
    if not any(fields[name] for name in ("keywords", "always", "judged", "paths", "before")):
        raise _no_trigger(form, "add `keywords`, `always: true` or a `description`")
    return fields


def _describe_document(body: str) -> str:
    """Its title and first paragraph, out of its first 300 characters."""
    paragraphs = [text for text in re.split(r"\n\s*\n|(?=^#)", body[:300], flags=re.M) if text.strip()]
    wanted = 2 if paragraphs and paragraphs[0].startswith("#") and "\n" not in paragraphs[0].strip() else 1
    return ": ".join(" ".join(text.lstrip("#").split()) for text in paragraphs[:wanted])


def _module_names(body: str) -> list[str]:
    section = re.search(r"^##[ \t]+Modules[ \t]*\n(.*?)(?=^#|\Z)", body, re.M | re.S | re.I)
    lines = section[1].splitlines() if section else []
    lists = [re.split(r":|\s[-–—(]", line.strip().lstrip("-*+ "))[0] for line in lines]
    names = [name.strip(" `*") for text in lists for name in text.split(",")]
    return [name for name in names if re.fullmatch(r"[\w./@-]+", name)]


def _paths(form: Form) -> Fields:
    patterns = _regexes(form) + form.globs("globs")
    within = form.globs("within")
    if not (patterns or within or "before" in form):
        raise _no_trigger(form, "add `globs` or `match`")
    fields = {"paths": patterns or within, "within": within, "on_write": form.choice("on", ("write", "any")) == "write"}
    return fields | _before(form, patterns or within)


def _sleep(form: Form) -> Fields:
    if "until" in form and "after" not in form:
        raise form.broken("until", "needs `after`, the globs whose edits wake the entry.")
    return {"after": form.globs("after"), "until": [_with_steps(form, one) for one in _matches(form, "until")]}


def _with_steps(form: Form, pattern: Pattern) -> Pattern:
    """The commands of `./fmt && ./lint` may each pass in a call of its own."""
    if "regex" in pattern or "&&" not in pattern["words"]:
        return pattern
    texts = [text.strip() for text in pattern["text"].split(" && ") if text.strip()]
    return {"text": pattern["text"], "steps": [form.pattern("until", text, compile_match) for text in texts]}


def _replies(form: Form) -> Fields:
    if "match" not in form and "after" not in form:
        raise _no_trigger(form, "add `match` or `after`")
    return {"match": any_of(_regexes(form))}


def _tools(form: Form, action: str) -> Fields:
    if not any(key in form for key in ("match", "globs", "after", "command", "branch", "contains", "only_if")):
        raise _no_trigger(form, "add `tool` and `match` (`match: ~.*` is every call)")
    field = form.choice("field", _FIELDS)
    for key in ("require", "forbid"):
        if key in form and "confirm" in form:
            raise form.broken("confirm", f"cannot stand beside `{key}`, which is never in doubt. Make two rules.")
        if any(text.startswith("~") and text[1:2] != "/" for text in form.alternatives(key)):
            raise form.broken(key, "takes flags and substrings, not a regex. Put the regex in `match` or `unless`.")
    refusing = next((key for key in ("require", "forbid") if key in form), None)
    if field == "output" and (refusing or action in (BLOCK, ASK)):
        raise form.broken(refusing or "mode", "`field: output` comes after the call has run, so it cannot refuse it.")
    return {
        "tools": _tool_names(form),
        "match": any_of([form.pattern("match", text, compile_match) for text in form.texts("match")]),
        "require": form.alternatives("require"),
        "forbid": form.alternatives("forbid"),
        "field": field or "subject",
        "scope": form.choice("scope", ("command", AS_TEXT, SQL, PRINTED, NAMED)).removeprefix("command"),
        "paths": form.globs("globs"),
        "within": form.globs("within"),
        "command": _matches(form, "command"),
        "contains": _matches(form, "contains"),
        "only_if": _fact(form),
        "skip_routine": form.choice("routine", ("skip", "ask")) == "skip",
    }


def _tool_names(form: Form) -> list[str]:
    names = form.names("tool")
    if not names:
        raise Broken("It names no tool. Add one, such as `tool: Bash`, or `tool: *` for all.", form.line("match"))
    names = [tools.usual_name(name.replace(".*", "*")) for name in names]
    for name in names:
        if not re.fullmatch(r"[\w*.:/-]+", name):
            raise form.broken("tool", f'"{shorten(name)}" is not a name. Join names with |, and put text in `match`.')
        meant = None if name in tools.known_names() or "*" in name else closest(name, tuple(tools.TOOLS))
        if meant and abs(len(meant) - len(name)) <= 1:
            raise form.broken("tool", f'no tool is called "{name}". Did you mean "{meant.capitalize()}"?')
    return list(dict.fromkeys(names))


def _question(form: Form, action: str) -> Fields:
    if form.fields.keys().isdisjoint(keys.QUESTIONS):
        return {}
    levels = form.texts("levels")
    levels = form.commas("levels") if len(levels) == 1 else levels
    if levels and not 2 <= len(levels) <= 10:
        raise form.broken("levels", "takes 2 to 10 levels, from the least to the most.")
    confirm = form.texts("confirm")
    if [text.lower() for text in confirm] in (["false"], ["no"]):
        confirm = []
    elif [text.lower() for text in confirm] in (["true"], ["yes"]):
        confirm = [""]  # the question comes from the description or the title
    top = len(levels) - 1 if levels else 1
    threshold = form.number("threshold", top * {BLOCK: 0.8, ASK: 0.45}.get(action, 0.6), top)
    return {
        "confirm": confirm,
        "applies": form.text("applies"),
        "does_not_apply": form.text("does_not_apply"),
        "levels": levels,
        "threshold": threshold,
        "ask_from": form.number("ask_from", top * 0.45, top),
        "shadow_in_auto": form.choice("auto_mode", ("shadow", "enforce")) == "shadow",
        "group": form.text("group"),
        "label": form.text("label"),
    }


def _branch_globs(form: Form) -> list[str]:
    words = [word for item in form.commas("branch") for word in re.split(r"[|;\s]+", item.strip("`")) if word]
    for word in words:
        if re.search(r"[~^:\\]", word):
            raise form.broken("branch", f'"{shorten(word)}" cannot be a branch. Write globs, such as main, release/*.')
    return [
        str(glob).replace("refs/heads/", "", 1) for word in words for glob in pasted.choices_in(form, "branch", word)
    ]
