"""What the entries have done, from the log."""

from collections import Counter, defaultdict
from typing import Any

from jit_context.index.tree import Tree
from jit_context.insight.figures import all_entries, percentiles
from jit_context.insight.records import Log
from jit_context.insight.transcripts.lines import Json

# An entry that was only named to the agent is "listed". A reply sent back is refused, as a call is.
_COLUMNS = {
    "delivered": "delivered",
    "warned": "delivered",
    "listed": "listed",
    "named": "listed",
    "refused": "refused",
    "sent back": "refused",
    "asked": "asked",
}
COLUMNS = (*dict.fromkeys(_COLUMNS.values()), "shadow")


def summarise(tree: Tree, log: Log, since: float) -> dict[str, Any]:
    records = [record for record in log.read() if record["time"] >= since]
    hooks = [record for record in records if record["event"] != "shadow"]
    hits = [hit for record in records for hit in record.get("hits", [])]
    entries = all_entries(tree)
    everything = sum(len((tree.body(entry) or "").encode()) for entry in entries.values())
    contexts = _contexts(hooks)
    rows = _by_entry(records)
    alive = {row["entry"] for row in rows} | {hit["entry"] for hit in hits if hit.get("held") == "already delivered"}
    times = defaultdict(list)
    for record in hooks:
        for kind in ("all", record["event"]) if "ms" in record else ():
            times[kind].append(record["ms"])
    return {
        "events": len(hooks),
        "sessions": len({record.get("session") for record in hooks}),
        "entries": rows,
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
                counts[hit["entry"]]["shadow" if hit.get("shadow") else _COLUMNS[hit["outcome"]]] += 1
    ranked = sorted(counts, key=lambda file: (-counts[file].total(), file))
    return [{"entry": file} | {column: counts[file][column] for column in COLUMNS} for file in ranked]


def _rejected(hits: list[Json]) -> list[dict[str, Any]]:
    """Keywords that Jev turned down more than once, and at least half the time."""
    asked: Counter[tuple[str, str]] = Counter()
    rejected: Counter[tuple[str, str]] = Counter()
    for hit in hits:
        if "score" in hit and hit["entry"].startswith("vocabulary/") and hit.get("why") not in (None, "description"):
            keys = [(hit["entry"], keyword) for keyword in hit["why"].split(", ")]
            asked.update(keys)
            rejected.update(keys if hit.get("held") == "Jev said no" else [])
    return [
        {"keyword": key[1], "entry": key[0], "rejected": times, "asked": asked[key]}
        for key, times in rejected.most_common()
        if times > 1 and 2 * times >= asked[key]
    ]
