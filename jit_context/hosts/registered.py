"""Where each host keeps its hooks, and which of ours are there."""

from jit_context import system

MARK = ": jit-context-hook;"  # starts each command of ours, and does nothing


def settings_files(root: str, host: str) -> dict[str, str]:
    """By scope: `local` is this user's in this project, `team` is committed, and `user` is for every project."""
    if host == "codex":
        from jit_context.index.checkout import main_checkout

        user = system.absolute(system.getenv("CODEX_HOME") or f"{system.home()}/.codex")
        return {"local": f"{main_checkout(root) or root}/.codex/hooks.json", "user": f"{user}/hooks.json"}
    user = system.absolute(system.getenv("CLAUDE_CONFIG_DIR") or f"{system.home()}/.claude")
    return {
        "local": f"{root}/.claude/settings.local.json",
        "team": f"{root}/.claude/settings.json",
        "user": f"{user}/settings.json",
    }


def commands_in(path: str) -> dict[str, list[str]]:
    """By event, the commands that run our hook, be they ours or written by hand."""
    try:
        events = system.from_json(system.read_text(system.real(path)))["hooks"]
        found = {
            name: [hook.get("command", "") for group in groups for hook in group["hooks"]]
            for name, groups in events.items()
        }
        return {
            name: ours
            for name, commands in found.items()
            if (ours := [c for c in commands if MARK in c or "jit hook" in c])
        }
    except (ValueError, KeyError, TypeError, AttributeError):
        return {}


def hears_results(root: str, host: str) -> bool:
    roots = {root, system.absolute(system.getenv("CLAUDE_PROJECT_DIR") or root)}
    return any("PostToolUse" in commands_in(path) for one in roots for path in settings_files(one, host).values())
