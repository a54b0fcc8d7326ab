"""Find what the rules that mask would replace in a call's output, and tell the user and the agent of it."""

from jit_context import system
from jit_context.checkout import top_of
from jit_context.engine.wording import title
from jit_context.index.pattern import APOSTROPHES, first_found
from jit_context.match.parsed_call import ParsedCall
from jit_context.model import held, limits
from jit_context.model.entry import MASK, SHOWS_SECRET, Pattern
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.model.verdict import AGENT, Verdict
from jit_context.secrets import MASK_TEXT, files
from jit_context.secrets.found import SURE, Found
from jit_context.secrets.search import apply_masks, find_secrets, masks_for

# The outcomes of a hit that masks, as the log and `--json` spell them.
MASKED = "masked"
NOT_MASKED = "not masked"  # the host does not let a hook change this output

_MOST_NAMED = 5


def settle(verdict: Verdict, event: Event, call: ParsedCall) -> None:
    """Settle the hits that mask. This comes before any judge, which is then shown the masked text too."""
    found_by_hit = {}
    for hit in verdict.hits:
        if hit.action != MASK or hit.held:
            continue
        try:
            found = _found_by(hit, event, call)
        except TimeoutError:
            hit.hold(held.TOO_SLOW)
            verdict.notices.add(limits.PATTERN_TIME.notice(hit.path))
            continue
        if not found:
            hit.hold(held.NOT_TRIGGERED)
            continue
        hit.why = hit.why if hit.entry.match else SHOWS_SECRET
        hit.settle(MASKED if event.can_mask else NOT_MASKED)
        if not hit.shadow:
            found_by_hit[hit] = found
    if not found_by_hit:
        return

    masks = masks_for(event.text, [one for found in found_by_hit.values() for one in found])
    for hit in verdict.hits:
        hit.detail = apply_masks(hit.detail, masks)
        hit.about = {key: apply_masks(text, masks) for key, text in hit.about.items()}
    if event.can_mask:
        verdict.masks = masks
    _tell(verdict, event, found_by_hit, masks)


def _found_by(hit: Hit, event: Event, call: ParsedCall) -> list[Found]:
    """`unless` spares one match, and not the whole output. Raises TimeoutError."""
    entry, text = hit.entry, event.text
    found = []
    if entry.match:
        found = [Found(start, end, title(hit), SURE) for start, end in _spans(entry.match, text)]
    if entry.only_if == SHOWS_SECRET and text:
        secrets = files.find_values_of(_secrets_files(event, call), text) + find_secrets(text)
        if entry.match:
            found = [one for one in found if any(one.start < it.end and it.start < one.end for it in secrets)]
        else:
            found = secrets
    return [one for one in found if not first_found(entry.unless, [text[one.start : one.end]])]


def _spans(pattern: Pattern, text: str) -> list[tuple[int, int]]:
    """Give the start and end of each match. Raises TimeoutError."""
    if "any" in pattern:
        return [span for one in pattern["any"] for span in _spans(one, text)]
    system.load_libraries()
    import regex  # which can stop a search for all matches in time, and is loaded only once a pattern has matched

    if "apostrophe" in pattern:
        text = text.translate(dict.fromkeys(map(ord, APOSTROPHES), pattern["apostrophe"]))
    source = pattern.get("regex") or regex.escape(pattern["text"])
    seconds = limits.PATTERN_TIME.most / 1000 * (1 + len(text) / limits.FILE_READ.most)
    return [found.span() for found in regex.finditer(source, text, timeout=seconds) if found[0]]


def _secrets_files(event: Event, call: ParsedCall) -> list[str]:
    """Give the project's, and any other that the call names."""
    project = top_of(event.cwd) or event.starting_folder or event.cwd
    named = [file.path for file in call.files if files.kind_of(file.path)]
    return list(dict.fromkeys([*files.secrets_files_of(project, files.NEAR), f"{event.cwd}/.env", *named]))


def _tell(verdict: Verdict, event: Event, found_by_hit: dict[Hit, list[Found]], masks: dict[str, str]) -> None:
    label_at = {one.start: one.label for found in found_by_hit.values() for one in reversed(found)}
    labels = list(dict.fromkeys(label_at[start] for start in sorted(label_at)))
    names = apply_masks(", ".join(labels[:_MOST_NAMED]), masks) + (" and more" if len(labels) > _MOST_NAMED else "")
    rules = ", ".join(dict.fromkeys(hit.entry.file.rpartition("/")[2] for hit in found_by_hit))
    if not event.can_mask:
        verdict.notices.add(
            f"could not mask {names} ({rules}), because this host does not let a hook change this output. "
            "The agent has seen it. If it is a live secret, replace it."
        )
        return
    verdict.notices.add(f"masked {names} in this call's output ({rules}).")
    for hit in found_by_hit:
        explanation = f"{MASK_TEXT} stands for a value that was taken out of this output. Never write it into a file."
        verdict.notices.add(f"{explanation}\n{hit.body() or ''}".strip(), once=hit.path, audience=AGENT)
