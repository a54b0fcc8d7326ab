"""Seeded trees of any size, and events to try on them.

Of the generated entries, 70% have keywords, 2% only a description, 22% paths and 6% are tool rules. Each has about
2.5 KB of text. Beside them stand a few manual entries, which the named events fire.
"""

import json
import random
from pathlib import Path

HERE = Path(__file__).parent
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_MANUAL = {
    "vocabulary/billing": "title: Billing\nkeywords: billing, invoice, credit note\nmode: repeat",
    "vocabulary/flaky-tests": "title: Flaky tests\nkeywords: flaky test, flake",
    "vocabulary/deploys": "title: Deploys\nkeywords: deploy, rollback",
    "paths/billing": "match: ^src/Billing/\nmode: repeat",
    "paths/migrations": "globs: migrations/**/*.sql",
    "tools/no-force-push": "tool: Bash\nmatch: git push\nforbid: --force|-f\nmode: block",
    "tools/no-hard-reset": "tool: Bash\nmatch: git reset --hard\nmode: block",
    "tools/coverage": "tool: Bash\nmatch: bin/phpunit\nrequire: --no-coverage",
    "tools/no-teardown": "tool: Bash\nmatch: ~^terraform[[:space:]]+destroy\nmode: block",
    "tools/vendor": "tool: Edit|Write\nmatch: ~^vendor/\nmode: block",
    "replies/todo": "match: left as an exercise",
}


def prompts():
    return [json.loads(line)["prompt"] for line in (HERE / "relevance/prompts.jsonl").read_text("utf-8").splitlines()]


def name_of(number):
    """A pronounceable word that no other number has."""
    code = (number + 1) * 7_368_787 % len(_SYLLABLES) ** 4
    return "".join(_SYLLABLES[code // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(4))


def _generated(number, words, chance):
    name, other = name_of(2 * number), name_of(2 * number + 1)
    kind = number % 50
    if kind < 35:
        return "vocabulary", f"title: {name}\nkeywords: {name}, {other}, {chance.choice(words)} {name}"
    if kind < 36:
        return "vocabulary", f"title: {name}\ndescription: How {name} and {other} handle {chance.choice(words)}"
    if kind < 44:
        return "paths", f"match: ^src/{name}/"
    if kind < 47:
        return "paths", f"globs: packages/{name}/**/*.ts"
    if kind < 49:
        return "tools", f"tool: Bash\nmatch: {name} run\nforbid: --{other}"
    return "tools", f"tool: Bash\nmatch: ~^{name}[[:space:]]+(drop|wipe)\nmode: block"


def write_tree(root, entries):
    chance = random.Random(7)
    words = sorted({word for prompt in prompts() for word in prompt.lower().split() if word.isalpha()})
    bodies = [" ".join(chance.choices(words, k=370)) for _ in range(50)]
    tree = Path(root) / ".claude/jit-context"
    files = {name.replace("/", "/00-manual/"): head for name, head in _MANUAL.items()}
    for number in range(entries - len(_MANUAL)):
        dimension, head = _generated(number, words, chance)
        files[f"{dimension}/{('10-auto', '20-grouped')[number // 50 % 2]}/{name_of(2 * number)}"] = head
    for folder in {name.rpartition("/")[0] for name in files}:
        (tree / folder).mkdir(parents=True, exist_ok=True)
    for name, head in files.items():
        (tree / f"{name}.md").write_text(f"---\n{head}\n---\n{chance.choice(bodies)}\n", "utf-8")
    (Path(root) / "src/Billing").mkdir(parents=True, exist_ok=True)
    (Path(root) / "src/Billing/Totals.php").touch()


def _event(root, name, **fields):
    return {"session_id": f"benchmark-{Path(root).name}", "cwd": str(root), "hook_event_name": name, **fields}


def _call(root, tool, **given):
    return _event(root, "PreToolUse", tool_name=tool, tool_input=given)


def named_events(root):
    """Each with a text that the hook's answer must hold, or "" if it must be silent."""
    plain = " ".join(
        prompt
        for prompt in prompts()
        if not any(word in prompt.lower() for word in ("bill", "invoic", "credit", "flak", "deploy", "rollb", "@"))
    )
    source = "".join(path.read_text("utf-8") for path in sorted((HERE.parent / "jit_context/match").rglob("*.py")))
    return {
        "quiet prompt": (
            _event(root, "UserPromptSubmit", prompt="Rename this helper and update the tests that use it"),
            "",
        ),
        "keyword hit": (_event(root, "UserPromptSubmit", prompt="Why is the billing total a cent short?"), "Billing"),
        "2 KB prompt": (_event(root, "UserPromptSubmit", prompt=plain[:2000]), ""),
        "100 KB prompt": (
            _event(root, "UserPromptSubmit", prompt=("billing " + (plain + source) * 9)[:100_000]),
            "Billing",
        ),
        "file path": (_call(root, "Read", file_path=f"{root}/src/Billing/Totals.php"), "billing.md"),
        "quiet Bash call": (_call(root, "Bash", command="npm test -- --watch=false 2>&1 | tail -n 20"), ""),
        "Bash call with paths": (_call(root, "Bash", command="grep -n total src/Cart/*.php > out.txt"), ""),
        "refusal": (_call(root, "Bash", command="git fetch && git push --force origin main"), "deny"),
        "regex hit": (_call(root, "Bash", command="cd infra && terraform destroy"), "deny"),
        "session start": (_event(root, "SessionStart", source="startup"), ""),
    }


def everyday_events(root, entries):
    """200 events: a fifth prompts, two fifths commands, and two fifths reads and edits."""
    chance = random.Random(11)
    commands = json.loads((HERE.parent / "tests/cases/everyday.json").read_text("utf-8"))
    events = [_event(root, "UserPromptSubmit", prompt=prompt) for prompt in chance.sample(prompts(), 40)]
    events += [_call(root, "Bash", command=command) for command in chance.sample(commands, 80)]
    for number in range(80):
        name = name_of(2 * chance.randrange(min(entries, 1000)))
        path = f"{root}/{chance.choice([f'src/{name}/service.py', f'packages/{name}/src/index.ts', 'docs/setup.md'])}"
        edit = {"old_string": "a = 1", "new_string": "a = 2"} if number % 3 == 0 else {}
        events.append(_call(root, "Edit" if edit else "Read", file_path=path, **edit))
    chance.shuffle(events)
    return events
