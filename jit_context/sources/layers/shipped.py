"""The ready-made layers, which come with the program."""

from pathlib import Path

from jit_context.errors import JitError

_PACKAGE = Path(__file__).parents[2]
_IN_WHEEL, _IN_CHECKOUT = _PACKAGE / "layers", _PACKAGE.parent / "layers"
_FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CHECKOUT

# An early release kept no record of a layer. What it copied in, and is missing now, was deleted by the team.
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
# The digests of that release's entries, where later releases have another text.
DIGESTS_WITHOUT_RECORD = {
    "162892652a47724d",
    "27ab1f18964ef0d0",
    "30cdda84826cf248",
    "348b2648b25b265f",
    "4c2bf4aee954df8",
    "61f60d22c765b3f",
    "6cff1a843cb9149e",
    "707e5214490de7e9",
    "75d1abc39d9b0ef4",
    "7ba48e2f6e2c734b",
    "7d0ce9b19da6df1c",
    "7ecd0e7c5934e33b",
    "a54c86fa9afa91db",
    "acf22904a932cead",
    "aedc9e3308ade880",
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
