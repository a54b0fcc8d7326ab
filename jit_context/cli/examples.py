"""The examples that end each command's help. A test checks that every command has one, and that each parses."""

EXAMPLES = {
    "jit": [
        "jit init",
        "jit new vocabulary billing --keywords invoice --body 'Money is in cents.'",
        "jit dry-run --prompt 'Why is this invoice wrong?'",
    ],
    "jit init": ["jit init", "jit init --host codex --host gemini", "jit init --user"],
    "jit doctor": ["jit doctor"],
    "jit uninstall": ["jit uninstall", "jit uninstall --team"],
    "jit adopt": [
        "jit adopt",
        "jit adopt --plan jit-adopt.yaml --dry-run",
        "jit adopt --agent claude",
        "jit adopt --undo",
    ],
    "jit new": [
        "jit new vocabulary billing --keywords 'billing, invoice'",
        "jit new paths migrations --globs db/migrations/",
        "jit new tools no-force --match 'git push --force' --mode block",
    ],
    "jit generate": ["jit generate", "jit generate skills"],
    "jit import": ["jit import --dry-run", "jit import docs/conventions.md"],
    "jit layers": ["jit layers", "jit layers add git-safety"],
    "jit layers add": [
        "jit layers add git-safety secrets --shadow",
        "jit layers add https://git.example.com/acme/rules.git --rev v1.2",
    ],
    "jit layers update": ["jit layers update", "jit layers update git-safety"],
    "jit layers remove": ["jit layers remove starter"],
    "jit list": ["jit list"],
    "jit search": ["jit search rounding of invoices --limit 3"],
    "jit dry-run": [
        "jit dry-run",
        "jit dry-run --command 'git push -f' --show",
        "jit dry-run --prompt 'Why is this total wrong?' --why billing",
    ],
    "jit rebuild": ["jit rebuild --strict"],
    "jit watch": ["jit watch", "jit watch --json --width 40"],
    "jit stats": ["jit stats --since 30d"],
    "jit replay": ["jit replay --entry no-force --since 2w", "jit replay --commits 30"],
    "jit learn": ["jit learn", "jit learn --since 30d --json"],
    "jit allow": ["jit allow"],
    "jit off": ["jit off no-force --for 1h"],
    "jit on": ["jit on no-force"],
    "jit check": ["jit check --strict"],
    "jit export": ["jit export --dry-run"],
    "jit report": ["jit report"],
    "jit route": ["jit route 'Rename total to grand_total' --dry-run"],
    "jit semantic": ["jit semantic on"],
    "jit semantic on": ["jit semantic on", "jit semantic on --everywhere"],
    "jit semantic off": ["jit semantic off"],
    "jit semantic status": ["jit semantic status"],
    "jit jev": ["jit jev shadow", "jit jev status"],
    "jit jev off": ["jit jev off --everywhere"],
    "jit jev shadow": ["jit jev shadow --backend openrouter"],
    "jit jev enforce": ["jit jev enforce --on-error ask"],
    "jit jev key": ["jit jev key"],
    "jit jev status": ["jit jev status"],
    "jit hook": ["jit hook < payload.json"],
}


def epilog(command: str) -> str:
    """In Markdown, where two spaces end a line."""
    examples = EXAMPLES.get(command, [])
    heading = "**Example**" if len(examples) == 1 else "**Examples**"
    return "  \n".join([heading, *(f"`{example}`" for example in examples)])
