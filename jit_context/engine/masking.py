"""`mode: mask`: replace secrets in a call's output before the agent sees it, and keep the mask out of files."""

from jit_context import system
from jit_context.match.context import Context
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.call import WRITES
from jit_context.model.entry import MASK
from jit_context.model.event import TOOL, Event
from jit_context.model.hit import Hit
from jit_context.model.verdict import Verdict
from jit_context.secrets import MASK_TEXT


def mask_output(verdict: Verdict, event: Event, call: ParsedCall) -> None:
    """The patterns for secrets are loaded only in a project that masks."""
    if any(hit.action == MASK and not hit.held for hit in verdict.hits):
        from jit_context.engine import masked_output

        masked_output.settle(verdict, event, call)


def written_back(context: Context) -> list[Hit]:
    """Refuse a call that would put the mask into a file, in the place of the value that the agent never saw."""
    call, tree = context.call, context.tree
    paths = [file.path for file in call.files if file.action == WRITES and _writes_mask(file.content, call)]
    # A command such as `git remote set-url` or `npm config set` stores the words that it is given.
    storing = [run for run in call.line.runs if MASK_TEXT in str(run) and {"set", "set-url", "config"} & {*run.words}]
    if context.event.kind != TOOL or not (paths or storing):
        return []
    # A file that holds the mask already is about masks, or is being mended.
    spoilt = [path for path in paths if MASK_TEXT not in system.read_text(system.real(path))]
    spoilt += [f"the settings of {run.name}" for run in storing]
    entries = [entry for entry in map(tree.entry, tree.listed("tools", "waits")) if entry.action == MASK]
    acting = [entry for entry in entries if not entry.shadow]
    if not spoilt or not acting:
        return []
    hit = Hit(tree, acting[0], MASK_TEXT)
    name = system.relative(spoilt[0], context.event.cwd) or spoilt[0]
    hit.violate(
        f"This would write {MASK_TEXT} into {name}. That is not the real text: it stands for a value that was "
        "hidden from you. Change only the lines around it, or ask the user to make the change."
    )
    return [hit]


def _writes_mask(content: str | None, call: ParsedCall) -> bool:
    """If what a call writes is not known, it may be any text of the call."""
    texts = [call.searchable_command(), *call.given.texts] if content is None else [content]
    return any(MASK_TEXT in text for text in texts)
