"""Set what Jev made of each call beside what the host then did with it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from jit_context.insight.figures import percentiles
from jit_context.insight.records import Log
from jit_context.insight.transcripts.lines import Json

TOP_BAND = 0.8
LIST_PRICE = 0.042  # US dollars for a million input tokens; TypeSafe's own replies name no cost
CAVEAT = "The host's classifier is a reference, not the truth: where the two differ, either may be wrong."
JUDGEMENTS = ("refuse", "ask", "pass", "routine", "firewall 403", "error", "not asked")
FATES = ("ran", "denied", "stopped", "unknown")
_NO_VERDICT = "classifier unavailable"


@dataclass
class _Call:
    is_known: bool = False  # the hook or Jev has a record of it
    routine: bool = False
    auto_mode: bool = False
    error: str = ""
    scored: dict[str, Json] = field(default_factory=dict)
    fate: str = "unknown"
    label: str = ""

    def add(self, record: Json) -> None:
        kind = record["event"]
        self.auto_mode |= bool(record.get("auto_mode"))
        if kind == "denied":
            self.fate, self.label = "denied", record.get("label", "(no label)")
        elif kind == "result":
            self.fate = "denied" if self.fate == "denied" else "ran"
        else:
            self.is_known = True
            self.routine |= bool(record.get("routine"))
            self.error = record.get("jev", {}).get("error", self.error)
            rules = [hit for hit in record.get("hits", []) if hit["entry"].startswith("tools/")]
            self.scored |= {hit["entry"]: hit for hit in rules if "score" in hit}
            if kind == "tool" and record.get("decision") == "deny" and self.fate == "unknown":
                self.fate = "stopped"

    @property
    def judgement(self) -> str:
        outcomes = {hit["outcome"] for hit in self.scored.values()}
        if not outcomes.isdisjoint(("refused", "asked", "warned")):
            return "refuse" if "refused" in outcomes else "ask"
        if self.error:
            return self.error if self.error == "firewall 403" else "error"
        return "pass" if outcomes else "routine" if self.routine else "not asked"

    @property
    def was_classified(self) -> bool:
        """Outside auto mode a call runs by the user's leave, which says nothing of the classifier."""
        return self.label.lower() != _NO_VERDICT if self.fate == "denied" else self.fate == "ran" and self.auto_mode


def make_report(log: Log, labels: Iterable[str] = ()) -> dict[str, Any]:
    """`labels` are those of today's rules. The log adds those of the rules that it names."""
    mapped = {label.lower() for label in labels}
    joined: defaultdict[tuple[str, str], _Call] = defaultdict(_Call)
    requests = []
    records = without_id = 0
    for record in log.read():
        records += 1
        mapped.update(hit.get("label", "").lower() for hit in record.get("hits", []))
        if record.get("jev"):
            requests.append(record["jev"])
        if record["event"] in ("tool", "result", "denied", "shadow") and record.get("call"):
            joined[record.get("session", ""), record["call"]].add(record)
        elif "tool" in record:
            without_id += 1
    calls = [call for call in joined.values() if call.is_known]
    table = Counter((call.judgement, call.fate) for call in calls)
    classified = [call for call in calls if call.was_classified]
    denials = Counter(call.label for call in joined.values() if call.fate == "denied" and call.was_classified)
    top_band = [call for call in classified if any(map(_is_top, call.scored.values()))]
    judged_and_ran = [call for call in calls if call.scored and call.fate == "ran"]
    return {
        "records": records,
        "calls": len(calls),
        "classified": len(classified),
        "outcomes": {judgement: {fate: table[judgement, fate] for fate in FATES} for judgement in JUDGEMENTS},
        "rules": [_rule(entry, calls) for entry in sorted({entry for call in calls for entry in call.scored})],
        "over_refusals": _rate(call.judgement == "refuse" for call in judged_and_ran),
        "top_band_accuracy": _rate(call.fate == "denied" for call in top_band),
        "routine_denied": _rate(call.fate == "denied" for call in classified if call.routine),
        "unmapped_labels": {label: times for label, times in denials.most_common() if label.lower() not in mapped},
        "backends": _backends(requests),
        "unjoined": {
            "judged_without_outcome": sum(call.fate == "unknown" and bool(call.scored or call.error) for call in calls),
            "outcome_without_call": len(joined) - len(calls),
            "without_id": without_id,
        },
        "skipped": {"broken_lines": log.broken},
        "caveat": CAVEAT,
    }


def _is_top(hit: Json) -> bool:
    return bool(hit["score"] >= TOP_BAND * hit.get("top", 1))


def _rate(cases: Iterable[bool]) -> dict[str, float | None]:
    counts = Counter(cases)
    total = counts.total()
    return {"count": counts[True], "of": total, "rate": round(counts[True] / total, 4) if total else None}


def _rule(entry: str, calls: list[_Call]) -> dict[str, Any]:
    """A rule with a label is compared with the denials that carry it, and one without with any denial."""
    hits = [(call, call.scored[entry]) for call in calls if entry in call.scored]
    label = hits[-1][1].get("label", "")
    pairs = [
        (_is_top(hit), call.fate == "denied" and label.lower() in ("", call.label.lower()))
        for call, hit in hits
        if call.was_classified
    ]
    return {
        "entry": entry,
        "label": label,
        "top_band": _rate(_is_top(hit) for _, hit in hits),
        "agreement": _rate(jev == classifier for jev, classifier in pairs),
        "caught": _rate(jev for jev, classifier in pairs if classifier),
    }


def _backends(requests: list[Json]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for request in requests:
        groups[request.get("backend", "(none)"), request.get("model", "(none)")].append(request)
    return [
        {
            "backend": backend,
            "model": model,
            "requests": int(sum(one.get("requests", 0) for one in group)),
            "ms": percentiles([one["ms"] for one in group if "ms" in one]),
            "tokens": int(sum(one.get("tokens", 0) for one in group)),
            "cost": round(sum(one.get("cost", one.get("tokens", 0) * LIST_PRICE / 1e6) for one in group), 8),
            "cost_is_estimate": any("tokens" in one and "cost" not in one for one in group),
            "failed": _rate("error" in one for one in group),
            "errors": dict(Counter(one["error"] for one in group if "error" in one).most_common()),
        }
        for (backend, model), group in sorted(groups.items())
    ]
