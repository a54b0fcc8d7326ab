"""A quick look at a call, which decides whether it is worth a closer one. Nearly all calls end here."""

from jit_context.model.call import WRITES, ToolCall

_TEXTS_ABOUT_US = ("jit-context", "jit_context", "settings.json", "settings.local", "hooks.json", "config.toml")
_WORDS_ABOUT_US = frozenset(["jit", "jit.exe", "uninstall", "uninstall-all", "plugin", "plugins"])
_CHANGING_WORDS = frozenset(
    """
    > rm rmdir unlink trash shred -delete mv cp ln tee sed chmod truncate restore checkout remove-item move-item del
    rimraf rsync perl sponge rd ri
    """.split()  # noqa: SIM905
)
_CHANGING_FUNCTIONS = ("rmtree", "rmsync", "rename", ".move(")
_SWEEPING_WORDS = ("rm", "rimraf", "trash", "-delete")
_WHOLE_PROJECT = frozenset([".", "./", "..", "../", "~", "~/"])
_SETTINGS_ENDINGS = (".json", ".jsonc", ".toml")
_AS_WORDS = str.maketrans("/\\'\"`;&|(),", " " * 11)


def may_disarm(call: ToolCall, cwd: str) -> bool:
    """Whether a call might change a rule, the hooks' settings or the installation."""
    if not call.is_shell:
        return any(_may_be_ours(file.path) for file in call.files if file.action == WRITES)
    text = call.command.replace("2>", " ").replace(">", " > ").lower()
    words = set(text.translate(_AS_WORDS).split())
    if any(sign in text for sign in _TEXTS_ABOUT_US) or not words.isdisjoint(_WORDS_ABOUT_US):
        return True
    if "git" in words and ("clean" in words or "stash" in words):
        return any(word.startswith("-") and ("x" in word or "a" in word) for word in words)
    if words.isdisjoint(_CHANGING_WORDS) and not any(function in text for function in _CHANGING_FUNCTIONS):
        return False
    if not words.isdisjoint(_SWEEPING_WORDS) and not _WHOLE_PROJECT.isdisjoint(text.split()):
        return True
    # Settings are kept in hidden folders, and the installation is likely to be in a virtual environment.
    names = [*words, cwd.rpartition("/")[2]]
    return "jit-context" in cwd or any(_is_hidden(name) or name.endswith("env") for name in names)


def _may_be_ours(path: str) -> bool:
    names = path.lower().replace("\\", "/").split("/")
    if "jit-context" in path or "jit_context" in path or names[-1] == "jit" or _is_hidden(names[-1]):
        return True
    is_named_for_settings = "settings" in names[-1] or "hooks" in names[-1] or "config" in names[-1]
    return path.endswith(_SETTINGS_ENDINGS) and (is_named_for_settings or any(map(_is_hidden, names)))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name not in (".", "..")
