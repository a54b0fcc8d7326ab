"""Vocabulary entries that a call fires too: by their `globs`, by their `command`, or by entering their `within`."""

from jit_context.index.pattern import describe, fold
from jit_context.index.table import unescape
from jit_context.match.call import Call
from jit_context.match.paths import match_paths
from jit_context.match.within import is_run_within, on_entering
from jit_context.model import held
from jit_context.model.hit import Hit


def match_call(call: Call) -> list[Hit]:
    table = call.tree.table("vocabulary")
    hits = []
    if table.count("within") and call.touches:
        hits += on_entering(call)
    if table.count("path") and call.touches:
        hits += match_paths(call.search, "vocabulary", call.touches)
    if table.count("command") and call.is_shell:
        rows = table.candidates("command", fold(call.scan.bare_command()))
        for id in sorted({unescape(row[0]) for row in rows}):
            if not call.search.was_given(id) and (hit := _by_command(call, id)):
                hits.append(hit)
    return hits


def _by_command(call: Call, id: str) -> Hit | None:
    entry = call.tree.entry(id)
    try:
        call.search.check_time_left(entry)
        commands = call.scan.commands()
        found = [(pattern, run) for pattern in entry.command for run in commands.running([pattern])]
    except TimeoutError:
        call.search.note_time_out(entry)
        return None
    if not found:
        return None
    hit = Hit(call.tree, entry, found[0][0]["text"])
    hit.subjects = [call.command]
    if entry.within and not any(is_run_within(entry, run, call) for _, run in found):
        hit.hold(held.ELSEWHERE, describe(hit.entry.within))
    return hit
