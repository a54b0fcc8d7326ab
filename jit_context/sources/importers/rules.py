"""Rule files that are Markdown with frontmatter: Claude Code's, Cursor's, Copilot's, Kiro's and their kin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from jit_context.compiler.form import Form
from jit_context.compiler.problems import Broken, shorten
from jit_context.model.entry import CONTEXT_BYTES
from jit_context.sources import markdown
from jit_context.sources.batch import Batch
from jit_context.sources.draft import Frontmatter
from jit_context.sources.project import as_glob

EVERYTHING = {"*", "**", "**/*", "**/**", "*.*", "**/*.*"}
_WINDSURF_TRIGGERS = ("always_on", "glob", "model_decision", "manual")

# When a rule applies in its own tool.
ALWAYS = "always"
ON_PATHS = "on paths"
ON_KEYWORDS = "on keywords"
JUDGED = "when its description fits"
BY_NAME = "when someone names it"
NEVER = "never"


class When(NamedTuple):
    kind: str
    items: Sequence[str] = ()  # the globs or the keywords
    reason: str = ""  # why it is not imported, for BY_NAME and NEVER


@dataclass
class Rule:
    batch: Batch
    form: Form
    name: str
    folder: str  # the part of the project that it belongs to, as "" or "web/"
    body: str

    def note(self, kind: str, message: str) -> None:
        self.batch.note(kind, self.form.file, message)

    def write(self, dimension: str, fields: Frontmatter, suffix: str = "") -> None:
        if not self.body.strip():
            raise Broken("It has no text under its frontmatter. Write some, or delete the file.")
        heading = next((section.heading for section in markdown.sections(self.body) if section.heading), "")
        title = self.form.text("title") or self.form.text("name") or heading or self.name
        about = {"title": title, "description": " ".join(self.form.text("description").split())}
        self.batch.add(dimension, self.name + suffix, {**about, **fields}, self.body)
        if len(self.body.encode()) > CONTEXT_BYTES:
            can_be_split = "globs" in fields or "always" in fields
            advice = f" Split it with `jit import {self.form.file}`." if can_be_split else ""
            self.note("too long", f"Only its best sections are given.{advice}")


def when(source: str, form: Form) -> When:
    """Return when the rule's own tool applies it. Raises Broken."""
    return _READERS[source](form)


def convert(source: str, rule: Rule) -> None:
    """Add the rule's entry to its batch, and note what differs. Raises Broken."""
    kind, items, reason = when(source, rule.form)
    if kind == BY_NAME:
        raise Broken(f"{reason} Or run `jit import {rule.form.file}`, and its name becomes a keyword.")
    if kind == NEVER:
        rule.note("left alone", reason)
    elif kind == ALWAYS and source == "claude":
        rule.note("left alone", "It has no `paths`, so Claude Code always loads it.")
    else:
        write_entry(rule, When(kind, items))
        _note_differences(source, rule)


def write_entry(rule: Rule, applies: When) -> None:
    kind, items, _ = applies
    if kind == ALWAYS and rule.folder:
        rule.write("paths", {"globs": [in_folder("**", rule.folder)]})
    elif kind == ALWAYS:
        rule.write("vocabulary", {"always": "true"})
    elif kind == ON_PATHS:
        rule.write("paths", {"globs": [in_folder(glob, rule.folder) for glob in items]})
        if broad := [glob for glob in items if glob in EVERYTHING and not rule.folder]:
            rule.note("matches everything", f"{broad[0]} fires on the first file of every session. Narrow it.")
    elif kind == BY_NAME:
        keyword = rule.name.rpartition("/")[2]
        rule.write("vocabulary", {"keywords": keyword})
        rule.note("changed", f'It applied only when someone named it. The entry fires on "{keyword}" in a prompt.')
    else:
        rule.write("vocabulary", {"keywords": ", ".join(items)})


def items_of(form: Form, key: str) -> list[str]:
    return [item for item in form.commas(key) if item not in ("", "null", "~")]


def in_folder(glob: str, folder: str) -> str:
    """Turn a glob of a rule in `folder` ("" or "web/") into one from the project's root."""
    bare = glob.removeprefix("!").removeprefix("./")
    if not folder or bare.startswith(folder):
        return glob
    below = bare.lstrip("/") if "/" in bare.rstrip("/") else f"**/{bare}"
    negation = "!" if glob.startswith("!") else ""
    return f"{negation}/{as_glob(folder)}{below}"


def _note_differences(source: str, rule: Rule) -> None:
    if source == "claude":
        rule.note("loads twice", "Claude Code also loads it by itself. Delete it once you are happy with the entry.")
    if source == "copilot" and "excludeagent" in rule.form:
        rule.note("changed", "`excludeAgent` has no equivalent, so every agent gets the entry.")
    if source == "kiro" and "#[[file:" in rule.body:
        rule.note("changed", "Its #[[file:...]] references stay as text. The agent has to read those files.")
    if source == "openhands" and "paths" not in rule.form and (commands := _slash_commands(rule.form)):
        rule.note("changed", f"Slash commands are not keywords, so the entry lacks {', '.join(commands)}.")


def _on_paths_or(form: Form, key: str, otherwise: When) -> When:
    globs = items_of(form, key)
    return When(ON_PATHS, globs) if globs else otherwise


def _judged_or_by_name(form: Form, missing: str) -> When:
    if "description" in form:
        return When(JUDGED)
    return When(BY_NAME, reason=f"It has no trigger, so it applies only when someone names it. Give it {missing}.")


def _claude(form: Form) -> When:
    return _on_paths_or(form, "paths", When(ALWAYS))


def _cursor(form: Form) -> When:
    if form.switch("alwaysapply") or form.file.endswith(".cursorrules"):
        return When(ALWAYS)
    return _on_paths_or(form, "globs", _judged_or_by_name(form, "`globs` or a `description`"))


def _copilot(form: Form) -> When:
    if form.file.endswith("/copilot-instructions.md"):
        return When(ALWAYS)
    return _on_paths_or(form, "applyto", _judged_or_by_name(form, "`applyTo` or a `description`"))


def _kiro(form: Form) -> When:
    inclusion = form.choice("inclusion", ("always", "filematch", "auto", "manual")) or "always"
    advice = "Give it `inclusion: fileMatch` and a `fileMatchPattern`."
    by_name = When(BY_NAME, reason=f"It applies only when someone names it. {advice}")
    if inclusion == "always":
        return When(ALWAYS)
    if inclusion == "auto":
        return _judged_or_by_name(form, "a `description`")
    return _on_paths_or(form, "filematchpattern", by_name) if inclusion == "filematch" else by_name


def _openhands(form: Form) -> When:
    commands = _slash_commands(form)
    if globs := items_of(form, "paths"):
        return When(ON_PATHS, globs)
    if words := [trigger for trigger in items_of(form, "triggers") if trigger not in commands]:
        return When(ON_KEYWORDS, words)
    if commands:
        return When(BY_NAME, reason="Its only triggers are slash commands, which are not keywords. Give it a word.")
    if form.file.endswith("/SKILL.md"):
        return When(NEVER, reason="It is a skill with no triggers. `jit generate skills` suggests those.")
    return When(NEVER, reason="It is a README.") if form.file.lower().endswith("/readme.md") else When(ALWAYS)


def _slash_commands(form: Form) -> list[str]:
    """As a keyword, /design would be the plain word "design"."""
    return [trigger for trigger in items_of(form, "triggers") if trigger.startswith("/")]


def _cline(form: Form) -> When:
    if ".clinerules/hooks/" in form.file:
        raise Broken("It is a hook, which is a program. Write what it forbids as a rule, with `jit new`.")
    if ".clinerules/workflows/" in form.file:
        return When(BY_NAME, reason="It is a workflow, which runs only when someone names it. Keep it as it is.")
    if form.switch("alwaysapply"):
        return When(ALWAYS)
    if "paths" in form.fields and not items_of(form, "paths") and form.fields["paths"].value != "":
        return When(NEVER, reason="Its `paths` is an empty list, so Cline never applies it.")
    return _on_paths_or(form, "paths", _on_paths_or(form, "globs", When(ALWAYS)))


def _windsurf(form: Form) -> When:
    trigger = form.text("trigger").lower().replace("-", "_").replace(" ", "_")
    if trigger not in ("", *_WINDSURF_TRIGGERS):
        raise form.broken("trigger", f'"{shorten(trigger)}" is not known. Use {" or ".join(_WINDSURF_TRIGGERS)}.')
    advice = "Give it `trigger: glob` and `globs`, or `trigger: model_decision` and a `description`."
    by_name = When(BY_NAME, reason=f"It applies only when someone names it. {advice}")
    if trigger == "always_on" or form.file.endswith(".windsurfrules") or not form.fields:
        return When(ALWAYS)
    if trigger == "model_decision":
        return _judged_or_by_name(form, "a `description`")
    if trigger == "manual":
        return by_name
    return _on_paths_or(form, "globs", by_name) if trigger == "glob" else _cursor(form)


_READERS: dict[str, Callable[[Form], When]] = {
    "claude": _claude,
    "cursor": _cursor,
    "copilot": _copilot,
    "kiro": _kiro,
    "openhands": _openhands,
    "cline": _cline,
    "windsurf": _windsurf,
}
SOURCES = tuple(_READERS)
