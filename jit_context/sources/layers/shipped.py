"""The ready-made layers, which come with the program."""

from pathlib import Path

from jit_context.errors import JitError

_PACKAGE = Path(__file__).parents[2]
_IN_WHEEL, _IN_CHECKOUT = _PACKAGE / "layers", _PACKAGE.parent / "layers"
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT

# Release 0.2.0 kept no record of a layer. What it copied in, and is missing now, was deleted by the team.
_COPIED_WITHOUT_RECORD = {
    "destructive": "tools/drop-database tools/remove-everything tools/remove-system tools/run-download tools/tear-down",
    "git-safety": "tools/checkout-file tools/checkout-over-changes tools/clean tools/drop-stash "
    "tools/force-push tools/hard-reset tools/restore tools/skip-hooks",
    "hazards": "tools/destroys-data tools/leaks-data tools/outside-project tools/risk "
    "tools/runs-fetched-code tools/weakens-security",
    "publish-guard": "tools/attribution tools/billing tools/estimates tools/local-paths tools/local-state "
    "tools/narration",
    "reply-check": "replies/estimates",
    "secrets": "tools/secret-files tools/secret-uploads",
    "starter": "paths/migrations tools/no-force-push vocabulary/billing",
}


def names() -> list[str]:
    return sorted(readme.parent.name for readme in _FOLDER.glob("*/README.md"))


def folder_of(name: str) -> Path:
    if name not in names():
        raise JitError(f'This release has no ready-made layer "{name}". The layers are {", ".join(names())}.')
    return _FOLDER / name


def about(name: str) -> str:
    return (folder_of(name) / "README.md").read_text("utf-8").strip()


def copied_without_record(name: str) -> list[str]:
    return [f"{stem}.md" for stem in _COPIED_WITHOUT_RECORD.get(name, "").split()]
