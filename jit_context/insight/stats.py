"""What the entries have done, from the log."""

from collections import Counter, defaultdict
from typing import Any

from jit_context.index.tree import Tree, label_of
from jit_context.insight.figures import all_entries, percentiles
from jit_context.insight.records import Log
from jit_context.insight.transcripts.lines import Json
from jit_context.model import held
from jit_context.model.hit import HELD, SUGGESTED
from jit_context.runtime.log import ALLOW, OFF

# An entry that was only named to the agent is "listed". A reply sent back is refused, as a call is.
_COLUMNS = {
    "delivered": "delivered",
    "warned": "delivered",
    "paused": "delivered",
    "listed": "listed",
    "named": "listed",
    "refused": "refused",
    "sent back": "refused",
    "asked": "asked",
    "masked": "masked",
    "suggested": "suggested",
}
COLUMNS = (*dict.fromkeys(_COLUMNS.values()), "shadow")
_HELD_THOUGH_FIRED = (held.ALREADY_DELIVERED, held.ALLOWED, held.SWITCHED_OFF)


def summarise(tree: Tree, log: Log, since: float) -> dict[str, Any]:
    records = [record for record in log.read() if record["time"] >= since]
    hooks = [record for record in records if record["event"] != "shadow"]
    hits = [hit for record in records for hit in record.get("hits", [])]
    entries = all_entries(tree)
    everything = sum(len((tree.body(entry) or "").encode()) for entry in entries.values())
    contexts = _contexts(hooks)
    alive = {_name(hit) for hit in hits if _has_fired(hit)}
    times = defaultdict(list)
    for record in hooks:
        for kind in ("all", record["event"]) if "ms" in record else ():
            times[kind].append(record["ms"])
    return {
        "events": len(hooks),
        "sessions": len({record.get("session") for record in hooks}),
        "entries": _by_entry(records),
        "overridden": _overridden([record for record in log.overrides if record["time"] >= since], hits),
        "never_fired": [file for file in entries if file not in alive],
        "rejected_keywords": _rejected(hits),
        "context": {
            "delivered_bytes": sum(record.get("bytes", 0) for record in hooks),
            "everything_bytes": everything * contexts,
            "contexts": contexts,
        },
        "hook_ms": {kind: {"events": len(values), **percentiles(values)} for kind, values in times.items()},
        "skipped": {"broken_lines": log.broken},
    }


def _has_fired(hit: Json) -> bool:
    return hit["outcome"] not in (HELD, SUGGESTED) or hit.get("held") in _HELD_THOUGH_FIRED


def _contexts(records: list[Json]) -> int:
    """How often everything would have been loaded: for each session and subagent, and after each compaction."""
    agents: set[tuple[str, str]] = set()
    reloads = 0
    for record in records:
        agent = record.get("session", ""), record.get("agent", "")
        reloads += agent in agents and bool(record.get("forgets"))
        agents.add(agent)
    return len(agents) + reloads


def _by_entry(records: list[Json]) -> list[dict[str, Any]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        for hit in record.get("hits", []):
            if hit["outcome"] in _COLUMNS:
                counts[_name(hit)]["shadow" if hit.get("shadow") else _COLUMNS[hit["outcome"]]] += 1
    ranked = sorted(counts, key=lambda file: (-counts[file].total(), file))
    return [{"entry": file} | {column: counts[file][column] for column in COLUMNS} for file in ranked]


def _name(hit: Json) -> str:
    return f"{label_of(hit.get('tree', ''))}{hit['entry']}"


def _overridden(overrides: list[Json], hits: list[Json]) -> list[dict[str, Any]]:
    """How often the user has let a call past each entry, or switched it off, and how often it fired while off."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for record in overrides:
        for hit in record.get("hits", []):
            counts[_name(hit)][record["event"]] += 1
    for hit in hits:
        if hit.get("held") == held.SWITCHED_OFF:
            counts[_name(hit)]["missed"] += 1
    return [
        {"entry": name, "allowed": count[ALLOW], "switched_off": count[OFF], "fired_while_off": count["missed"]}
        for name, count in sorted(counts.items(), key=lambda item: (-item[1][ALLOW] - item[1][OFF], item[0]))
    ]


def _rejected(hits: list[Json]) -> list[dict[str, Any]]:
    """Keywords that Jev turned down more than once, and at least half the time."""
    asked: Counter[tuple[str, str]] = Counter()
    rejected: Counter[tuple[str, str]] = Counter()
    for hit in hits:
        if "score" in hit and hit["entry"].startswith("vocabulary/") and hit.get("why") not in (None, "description"):
            keys = [(hit["entry"], keyword) for keyword in hit["why"].split(", ")]
            asked.update(keys)
            rejected.update(keys if hit.get("held") == held.JEV_SAID_NO else [])
    return [
        {"keyword": key[1], "entry": key[0], "rejected": times, "asked": asked[key]}
        for key, times in rejected.most_common()
        if times > 1 and 2 * times >= asked[key]
    ]
