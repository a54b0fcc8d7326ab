"""Which keys and modes each dimension takes, and what a slip among them costs."""

from jit_context.compiler.form import Form, closest
from jit_context.compiler.problems import shorten
from jit_context.compiler.releases import NEWER_KEYS, OTHER_WORDS_FOR_MODES

_HARMLESS = {"title", "description", "fires", "quiet", "enabled", "enabled_from"}
QUESTIONS = {"confirm", "applies", "does_not_apply", "levels", "threshold", "ask_from", "auto_mode", "group", "label"}
_ANY = _HARMLESS | QUESTIONS | {"mode", "unless", "branch", "agent", "host", "source"}
KEYS = {
    "vocabulary": _ANY | {"keywords", "always", "rank_by", "globs", "command", "within", "before"},
    "paths": _ANY | {"match", "globs", "on", "within", "before"},
    "replies": _ANY | {"match", "after", "until"},
    "tools": _ANY
    | {"tool", "match", "require", "forbid", "field", "scope", "globs", "command", "after", "until", "routine"}
    | {"contains", "within", "only_if"},
}
TRIGGERS = ("keywords", "always", "match", "globs", "after", "before", "only_if")
MODES = ("remind", "block", "ask", "mask", "once", "repeat", "shadow")
_REFUSING_WORDS = ("block", "deny", "refuse", "reject", "forbid", "forbidden", "error", "ask")
_SINGULARS_AND_PLURALS = {
    "keyword": "keywords",
    "glob": "globs",
    "tools": "tool",
    "commands": "command",
    "branches": "branch",
    "agents": "agent",
    "hosts": "host",
}
_OTHER_TOOLS_WORDS = {
    **dict.fromkeys(["action", "block", "decision"], "mode"),
    **dict.fromkeys(["pattern", "regex"], "match"),
    **dict.fromkeys(["paths", "applyto", "files"], "globs"),
    **dict.fromkeys(["triggers", "tags"], "keywords"),
    **dict.fromkeys(["deny", "disallow"], "forbid"),
    "except": "unless",
    "alwaysapply": "always",
}


def check_keys(form: Form, dimension: str) -> None:
    known = KEYS[dimension]
    is_rule = dimension in ("tools", "replies")
    for typed, key in _SINGULARS_AND_PLURALS.items():
        if typed in form.fields and key in known and key not in form.fields:
            form.fields[key] = form.fields.pop(typed)
    for key in [key for key in form.fields if key not in known]:
        homes = [name for name, keys in KEYS.items() if key in keys]
        if key in ("require", "forbid", "after", "until", "field", "contains", "only_if") and key in form:
            raise form.broken(key, f"works only in {' and '.join(homes)}. Move the entry there, or drop the key.")
        if homes:
            form.say(
                "warning", key, f"has no effect here. It works in {' and '.join(homes)}.", announced=key == "before"
            )
            continue
        meant = _OTHER_TOOLS_WORDS[key] if _OTHER_TOOLS_WORDS.get(key) in known else closest(key, known)
        if meant is None and is_rule and "mode" not in form and form.fields[key].value in _REFUSING_WORDS:
            mend = "To refuse, write `mode: block`."
            form.say("warning", key, f"is not a known key, and is ignored. {mend}", announced=True)
        elif meant is None:
            form.say("warning", key, "is not a known key, and is ignored.")
        elif is_rule and meant not in _HARMLESS and meant not in NEWER_KEYS:
            raise form.broken(key, f'is not a known key. Did you mean "{meant}"?')
        else:
            is_slip = meant not in _HARMLESS and key not in _OTHER_TOOLS_WORDS
            form.say("warning", key, f'is not a known key. Did you mean "{meant}"?', announced=is_slip)


def read_modes(form: Form, dimension: str) -> set[str]:
    words = [word for name in form.names("mode") for word in name.replace("/", " ").split()]
    modes = {OTHER_WORDS_FOR_MODES.get(word, word) for word in words}
    for mode in sorted(modes - set(MODES)):
        meant = closest(mode, MODES)
        mend = f'Did you mean "{meant}"?' if meant else f"The modes are {', '.join(MODES)}."
        if dimension in ("tools", "replies") or meant in ("block", "ask", "shadow"):
            raise form.broken("mode", f'"{shorten(mode)}" is not a mode. {mend}')
        form.say("warning", "mode", f'"{shorten(mode)}" is not a mode. {mend}')
    only_for_tools = {"ask", "mask"} if dimension == "replies" else {"ask", "mask", "block"}
    if dimension != "tools" and (wrong := modes & only_for_tools):
        mend = "Move it to tools/ and give it a `tool`, or drop the mode."
        raise form.broken("mode", f"only a tool rule can {min(wrong)}. {mend}")
    if {"once", "repeat"} <= modes:
        raise form.broken("mode", "once and repeat contradict each other. Keep one.")
    return modes
