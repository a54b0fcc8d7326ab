"""The rule files of Claude Code, Cursor, Copilot, Kiro and OpenHands."""

from dataclasses import dataclass

from jit_context.compiler.form import Form
from jit_context.compiler.problems import Broken
from jit_context.model.entry import CONTEXT_BYTES
from jit_context.sources import markdown
from jit_context.sources.batch import Batch
from jit_context.sources.draft import Frontmatter
from jit_context.sources.project import as_glob

EVERYTHING = {"*", "**", "**/*", "**/**", "*.*", "**/*.*"}
_ALWAYS = {"always": "true"}


def items_of(form: Form, key: str) -> list[str]:
    return [item for item in form.commas(key) if item not in ("", "null", "~")]


def in_folder(glob: str, folder: str) -> str:
    """A glob of a rule in `folder` ("" or "web/"), as one from the project's root."""
    bare = glob.removeprefix("!").removeprefix("./")
    if not folder or bare.startswith(folder):
        return glob
    below = bare.lstrip("/") if "/" in bare.rstrip("/") else f"**/{bare}"
    negation = "!" if glob.startswith("!") else ""
    return f"{negation}/{as_glob(folder)}{below}"


@dataclass
class Rule:
    batch: Batch
    form: Form
    name: str
    folder: str  # the part of the project that it belongs to, as "" or "web/"
    body: str

    def note(self, kind: str, message: str) -> None:
        self.batch.note(kind, self.form.file, message)

    def items(self, key: str) -> list[str]:
        return items_of(self.form, key)

    def write(self, dimension: str, fields: Frontmatter, suffix: str = "") -> None:
        if not self.body.strip():
            raise Broken("It has no text under its frontmatter. Write some, or delete the file.")
        heading = next((section.heading for section in markdown.sections(self.body) if section.heading), "")
        title = self.form.text("title") or self.form.text("name") or heading or self.name
        about = {"title": title, "description": " ".join(self.form.text("description").split())}
        self.batch.add(dimension, self.name + suffix, {**about, **fields}, self.body)
        if len(self.body.encode()) > CONTEXT_BYTES:
            self.note("too long", f"Only its best sections are given. Split it with `jit import {self.form.file}`.")

    def on_paths(self, globs: list[str]) -> None:
        self.write("paths", {"globs": [in_folder(glob, self.folder) for glob in globs]})
        if broad := [glob for glob in globs if glob in EVERYTHING and not self.folder]:
            self.note("matches everything", f"{broad[0]} fires on the first file of every session. Narrow it.")

    def always(self) -> None:
        if self.folder:
            self.on_paths(["**"])
        else:
            self.write("vocabulary", _ALWAYS)

    def judged(self, key: str) -> None:
        if "description" not in self.form:
            raise Broken(f"It has no trigger, so it applies only when someone names it. Give it {key}.")
        self.write("vocabulary", {})


def claude(rule: Rule) -> None:
    if globs := rule.items("paths"):
        rule.on_paths(globs)
        rule.note("loads twice", "Claude Code also loads it by itself. Delete it once you are happy with the entry.")
    else:
        rule.note("left alone", "It has no `paths`, so Claude Code always loads it.")


def cursor(rule: Rule) -> None:
    always = rule.form.switch("alwaysapply") or rule.form.file.endswith(".cursorrules")
    globs = rule.items("globs")
    if always and (not globs or EVERYTHING.intersection(globs)):
        rule.always()
    elif globs:
        rule.on_paths(globs)
        if always:
            rule.note("changed", "Cursor always applies it. The entry fires on its globs.")
    else:
        rule.judged("`globs` or a `description`")


def copilot(rule: Rule) -> None:
    if rule.form.file.endswith("/copilot-instructions.md"):
        rule.always()
    elif globs := rule.items("applyto"):
        rule.on_paths(globs)
    else:
        rule.judged("`applyTo` or a `description`")
    if "excludeagent" in rule.form:
        rule.note("changed", "`excludeAgent` has no equivalent, so every agent gets the entry.")


def kiro(rule: Rule) -> None:
    inclusion = rule.form.choice("inclusion", ("always", "filematch", "auto", "manual")) or "always"
    if inclusion == "always":
        rule.always()
    elif inclusion == "auto":
        rule.judged("a `description`")
    elif inclusion == "filematch" and (globs := rule.items("filematchpattern")):
        rule.on_paths(globs)
    else:
        raise Broken("It applies only when someone names it. Give it `inclusion: fileMatch` and a `fileMatchPattern`.")
    if "#[[file:" in rule.body:
        rule.note("changed", "Its #[[file:...]] references stay as text. The agent has to read those files.")


def openhands(rule: Rule) -> None:
    triggers = rule.items("triggers")
    # As a keyword, /design would be the plain word "design".
    words = [trigger for trigger in triggers if not trigger.startswith("/")]
    if globs := rule.items("paths"):
        rule.on_paths(globs)
    elif words:
        rule.write("vocabulary", {"keywords": ", ".join(words)})
        if commands := [trigger for trigger in triggers if trigger not in words]:
            rule.note("changed", f"Slash commands are not keywords, so the entry lacks {', '.join(commands)}.")
    elif triggers:
        raise Broken("Its only triggers are slash commands, which are not keywords. Give it a plain word.")
    elif rule.form.file.endswith("/SKILL.md"):
        rule.note("left alone", "It is a skill with no triggers. `jit generate skills` suggests those.")
    elif not rule.form.file.lower().endswith("/readme.md"):
        rule.always()
