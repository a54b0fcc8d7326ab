"""Say what kept an entry from firing on an event."""

import difflib
from typing import Any

from jit_context.errors import JitError
from jit_context.index.pattern import describe
from jit_context.index.tree import Tree
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.prompt_text import own_words
from jit_context.match.rules import covers
from jit_context.match.touch import Touch, deciding_pattern
from jit_context.model import tools
from jit_context.model.entry import DIMENSIONS, Entry, project_path
from jit_context.model.event import PROMPT, REPLY, RESULT, TOOL, Event
from jit_context.model.fit import PLAIN_FIT
from jit_context.model.hit import HELD, LISTED, PAUSED, SUGGESTED, Hit

_MOST_RANKED = 1000
_MOST_NAMED = 8


class Explainer:
    """One event, and the hits that it had."""

    def __init__(self, event: Event, call: ParsedCall, hits: list[Hit], judge: Judge) -> None:
        self._event = event
        self._call = call
        self._hits = hits
        self._judge = judge

    def explain(self, trees: list[Tree], name: str, mentions: list[dict[str, str]]) -> list[dict[str, Any]]:
        """For each entry of this name, since layers and trees may share one. Raises JitError."""
        dismissed = {mention["entry"]: mention["why"] for mention in mentions}
        answers = []
        for tree, file in _files_named(trees, name):
            hit = next((hit for hit in self._hits if hit.tree is tree and hit.entry.file == file), None)
            fired = hit is not None and hit.outcome not in (HELD, SUGGESTED)
            if hit:
                reason = self._of_hit(tree, hit)
            elif file in dismissed:
                reason = f"Its text is on the line, but only as a mention, in {dismissed[file]}."
            elif tree.has_entry(file):
                reason = self._of_trigger(tree, tree.entry(file))
            else:
                reason = _not_in_force(tree)[file]
            answers.append({"entry": file, "tree": tree.prefix, "fired": fired, "reason": reason})
        return answers

    def _of_hit(self, tree: Tree, hit: Hit) -> str:
        if hit.outcome == SUGGESTED and hit.why != "description":
            where = "stands in a long prompt or in pasted text, and the rest does not fit it"
            return f"It is only suggested. Its keyword ({hit.why}) {where}."
        if hit.outcome == SUGGESTED:
            return f"It is only suggested. {self._of_trigger(tree, hit.entry)}"
        if hit.outcome == HELD:
            return f"Its trigger fired, but it is held back: {hit.held_by}."
        if hit.shadow:
            return "It fired, but it is in shadow mode, so that is only logged."
        if hit.outcome == LISTED:
            return "It fired, but the context was full, so it is only listed."
        if hit.outcome == PAUSED:
            return f"It fired, on {hit.why}. The call waits once, until the agent has read it."
        if hit.sections:
            return f"It fired, on {hit.why}. It is too long for one event, so only some of its sections are given."
        return f"It fired, on {hit.why}."

    def _of_trigger(self, tree: Tree, entry: Entry) -> str:
        if entry.dimension == "tools":
            return self._of_rule(tree, entry)
        if entry.dimension == "replies":
            if self._event.kind != REPLY or not entry.match:
                return "It fires on the agent's final reply. Try it with --reply."
            return f"match: {entry.match['text']} is not in the reply."
        if entry.always:
            return "It is always delivered, at the start of a session, so a later event does not bring it again."
        if entry.before and self._event.kind == TOOL and not entry.paths:
            return f"before: the call does not run {describe(entry.before)}, and is no sign of that."
        if entry.dimension == "paths" or (entry.paths and self._event.kind != PROMPT):
            return self._of_paths(tree, entry)
        if self._event.kind != PROMPT:
            return "It fires on prompts. Try it with --prompt."
        fit = self._of_fit(tree, entry)
        return f"None of its keywords is in the prompt: {_some(entry.keywords)}. {fit}" if entry.keywords else fit

    def _of_fit(self, tree: Tree, entry: Entry) -> str:
        fits = self._judge.rank(tree, own_words(self._event.text), _MOST_RANKED, 0.0)
        if entry.id not in fits:
            return "Its description and text share no telling word with the prompt."
        fit = fits[entry.id]
        better = [tree.entry(id).file for id in fits if fits[id] > fit]
        sentences = [f"Its fit is {fit:.2f}."]
        if fit < PLAIN_FIT:
            sentences.append(f"Its description must fit by {PLAIN_FIT:.2f} to be delivered.")
        if better:
            best = max(fits.values())
            sentences.append(f"It ranks at place {len(better) + 1}, and {better[0]} is first, with {best:.2f}.")
        return " ".join(sentences)

    def _of_paths(self, tree: Tree, entry: Entry) -> str:
        touches = self._touches(tree)
        if not touches or self._event.kind != TOOL:
            return f"It fires when a call touches {describe(entry.paths)}, and no path is touched. Try it with --file."
        exclusions = [pattern for pattern in entry.paths if pattern.get("exclude")]
        inclusions = [pattern for pattern in entry.paths if not pattern.get("exclude")]
        excluded = [touch.shown for touch in touches if deciding_pattern(inclusions, touch.forms)]
        if excluded:
            return f"globs: {_some(excluded)} is excluded by {describe(exclusions)}."
        return f"No path matches {describe(entry.paths)}. The call touches {_some([one.shown for one in touches])}."

    def _of_rule(self, tree: Tree, entry: Entry) -> str:
        call = self._event.call
        its_tools = "|".join(entry.tools)
        if call is None:
            return f"It fires on calls of {its_tools}. Try it with --command, --file or --tool."
        touches = self._touches(tree)
        stands_for_file_tool = bool(touches) and not call.is_file_tool and not tools.FILE_TOOLS.isdisjoint(entry.tools)
        if not (covers(entry.tools, call.names) or stands_for_file_tool):
            return f"tool: it is for {its_tools}, and this is a call of {call.tool}."
        if entry.field == "output" and self._event.kind != RESULT:
            return "field: it looks at a call's output. Try it with --output."
        if entry.field != "output" and self._event.kind == RESULT:
            return "It is tried before a call, and this is a call's result. Leave out --output."
        if not entry.match:
            triggers = [f"{key}: {describe(patterns)}" for key, patterns in _conditions(entry) if patterns]
            return f"The call does not meet {' and '.join(triggers) or 'its conditions'}."
        if entry.field != "subject":
            return f"match: {entry.match['text']} is not in the call's {entry.field} text."
        if call.is_shell and covers(entry.tools, call.names):
            subjects = [str(run) for run in self._call.line.runs if str(run)] or [call.command]
        else:
            subjects = [touch.shown for touch in touches] or call.texts
        what = "is not in" if covers(entry.tools, call.names) else f"is in no file that this does {its_tools} to, of"
        return f"match: {entry.match['text']} {what}: {_some(subjects)}."

    def _touches(self, tree: Tree) -> list[Touch]:
        return [Touch(tree, file, self._event.home) for file in self._call.files]


def _conditions(entry: Entry) -> list[tuple[str, list[Any]]]:
    return [("globs", entry.paths), ("command", entry.command)]


def _not_in_force(tree: Tree) -> dict[str, str]:
    """Why, by file."""
    reasons = {}
    for dimension in DIMENSIONS:
        for problem in tree.listed(dimension, "problem"):
            file, ending, _ = problem.partition(".md:")
            if ending:
                reasons[f"{file}.md"] = f"It is broken. {problem}"
        reasons |= dict.fromkeys(tree.listed(dimension, "disabled"), "It is switched off, by `enabled: false`.")
    return reasons


def _files_named(trees: list[Tree], name: str) -> list[tuple[Tree, str]]:
    """`name` is any end of an entry's path, with or without `.md`."""
    ending = "/" + name.replace("\\", "/").removeprefix("./").removeprefix("/").removesuffix(".md") + ".md"
    files = [
        (tree, file)
        for tree in trees
        for file in dict.fromkeys(
            [entry.file for dimension in DIMENSIONS for entry in tree.entries(dimension)] + list(_not_in_force(tree))
        )
    ]
    named = [(tree, file) for tree, file in files if f"/{tree.root}/{project_path(file)}".endswith(ending)]
    if not named:
        file_names = {file.rpartition("/")[2] for _, file in files}
        close = difflib.get_close_matches(ending.rpartition("/")[2], file_names, n=1, cutoff=0.75)
        mend = f"Did you mean {close[0]}?" if close else "`jit list` shows them all."
        raise JitError(f"No entry is called {name}. {mend}")
    return named


def _some(texts: list[str]) -> str:
    shown = ", ".join(text[:200] for text in texts[:_MOST_NAMED])
    return f"{shown} and {len(texts) - _MOST_NAMED} more" if len(texts) > _MOST_NAMED else shown
