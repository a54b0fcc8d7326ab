"""An entry in a few words."""

from jit_context.compiler.problems import shorten
from jit_context.model.entry import Entry


def describe(entry: Entry) -> dict[str, str]:
    modes = [entry.action, "once" * entry.once, "shadow" * entry.shadow]
    return {
        "entry": entry.file,
        "dimension": entry.dimension,
        "layer": entry.file.split("/")[1],
        "title": entry.title,
        "description": entry.description,
        "mode": ", ".join(filter(None, modes)),
        "trigger": shorten("; ".join(filter(None, _triggers(entry))), 160),
    }


def _triggers(entry: Entry) -> list[str]:
    return [
        "always" * entry.always,
        "its description" * entry.judged,
        ", ".join(entry.keywords),
        " ".join(filter(None, ["|".join(entry.tools), entry.match["text"] if entry.match else ""])),
        ", ".join(dict.fromkeys(pattern["text"] for pattern in entry.paths)),
        *(f"after {pattern['text']}" for pattern in entry.after[:1]),
        *(f"require {flag}" for flag in entry.require),
        *(f"forbid {flag}" for flag in entry.forbid),
        "if Jev confirms" * bool(entry.confirm),
    ]
