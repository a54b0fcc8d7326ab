"""Use a release of jit as a team would, and keep all that it wrote as a fixture.

    python -m tests.upgrade.record VENV

VENV is a virtual environment with the release installed in it. The result goes to `releases/VERSION/`:
`files.json` holds the project and the home folder, and `interface.json` the flags and the JSON fields.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fake_jev import FakeJev
from tests.history import call, prompt, write_session
from tests.project import Project
from tests.upgrade import interface

RELEASES = Path(__file__).with_name("releases")
EDIT = "\nAsk in the release channel first.\n"

PAGES = "".join(
    f"- Page {number} of `web/` is rendered on the server, with its own stylesheet.\n" for number in range(20)
)
AISLES = "".join(f"- The nightly export lists the pallets of aisle {number} by their weight.\n" for number in range(20))
INSTRUCTIONS = (
    f"# Shop\n\nNever commit to the release branch.\n\n## Storefront\n\n{PAGES}\n## Warehouse export\n\n{AISLES}"
)

SOURCES = {
    "src/payments/README.md": "# Payments\n\nCharges cards through the gateway, and retries a declined charge twice.\n",
    "src/payments/refund.py": "",
    "gen/client.ts": "",
    "AGENTS.md": "# Shop\n\n## Changelog\n\nThe changelog is written for customers. Group the changelog by week.\n",
    "CLAUDE.md": INSTRUCTIONS,
    "web/site.css": "",
    "vendor-rules/tools/no-nuke.md": "---\ntool: Bash\nmatch: ./nuke\nmode: block\n---\nAsk the operators.\n",
    ".cursor/rules/styles.mdc": "---\nglobs: *.css\n---\nUse the design tokens.\n",
    ".claude/hookify.no-sudo.local.md": (
        "---\nevent: bash\npattern: sudo\\s+make\naction: block\n---\nNo root builds.\n"
    ),
    ".claude/jev-rules/tone.md": "Write in plain sentences.\n",
    ".claude/jit-context/config.env": "DYNAMIC_RULES_KEYWORD_BLACKLIST='^(count|ledger)$'\n",
    ".claude/jit-context/tools/20-legacy/00-index.tsv": "Bash\tmake clobber\tclobber.md\tblock\t\t\n",
    ".claude/jit-context/tools/20-legacy/clobber.md": "It deletes the shared cache.\n",
}
ENTRIES = {
    "vocabulary/accounts": "keywords: ledger, chart of accounts",
    "vocabulary/releases": "description: Tagging, publishing or deploying a release",
    "paths/payments": "match: ^src/payments/\non: write",
    "tools/generated": "tool: Edit|Write\nglobs: gen/\nmode: block\nfires: [gen/client.ts]\nquiet: [src/a.ts]",
    "tools/phpunit": "tool: Bash\nmatch: bin/phpunit\nrequire: --no-coverage\nforbid: --coverage-html|--coverage-text",
    "tools/production": "tool: Bash\nmatch: ~^deploy\\s+(prod|live)\nmode: ask\nunless: --dry-run",
    "tools/issue": "tool: Bash\nmatch: close issue #12\nmode: block",
    "tools/format": "tool: Bash\nmatch: git commit\nafter: src/**\nuntil: just fmt\nmode: block",
    "tools/uploads": "tool: Bash\nmatch: rsync\nmode: block\nconfirm: Does it send customer data elsewhere?",
    "replies/estimates": "match: [0-9]+ days",
}


class ReleasedProject(Project):
    def __init__(self, root, venv):
        super().__init__(root)
        self.venv = venv

    def jit(self, *arguments, stdin="", status=0):
        done = subprocess.run(
            [self.venv / "bin/jit", *arguments], cwd=self.root, input=stdin, capture_output=True, encoding="utf-8"
        )
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done.stdout


def set_up(project, jev):
    project.git("init")
    for path, text in SOURCES.items():
        project.write(path, text)
    for name, frontmatter in ENTRIES.items():
        project.entry(name, frontmatter)
    project.jit("init")
    project.jit("init", "--host", "gemini", "--warm")
    project.jit("init", "--host", "codex")
    project.jit("new", "vocabulary", "billing", "--keywords", "billing, invoice", stdin="Money is integer cents.")
    project.jit("layers", "add", "git-safety", "secrets")
    with (project.tree / "tools/50-git-safety/force-push.md").open("a") as edited:
        edited.write(EDIT)
    project.jit("layers", "add", "./vendor-rules")
    project.git("add", "-A")
    project.git("commit", "-m", "Start")
    project.jit("adopt")
    project.jit("off", "drop-stash")
    project.jit("generate")
    project.jit("import")
    project.jit("import", "AGENTS.md")
    project.jit("jev", "key", stdin="dummy-key")
    project.jit("jev", "shadow", "--url", jev.url, "--on-error", "ask")


def work(project):
    """A session in shadow, so that the log holds every kind of record, and then Jev is enforced."""
    hook = interface.registered_command(project, ".claude/settings.local.json", "PreToolUse")
    project.start(via=hook)
    project.bash("rsync -a db/ backup:", via=hook, tool_use_id="toolu_1", permission_mode="auto")
    project.log("shadow", wait_for=1)
    project.bash("rsync -a db/ backup:", via=hook, tool_use_id="toolu_1", event="PostToolUse")
    project.jit("jev", "enforce")
    project.prompt("Why is this invoice a cent short?", via=hook)
    project.edit("src/payments/refund.py", via=hook)
    project.edit("src/payments/refund.py", via=hook, event="PostToolUse")
    project.bash("git push --force", via=hook)
    project.stop("That takes 3 days.", via=hook)
    for _ in range(3):
        asked = prompt("Why does the warehouse export skip pallets?")
        write_session(project.root, asked, call("Bash", command="git push --force"))


def stored_files(scratch, placeholders):
    """All but git's own files, and the caches that hold compiled code."""
    files = {}
    for path in sorted(scratch.rglob("*")):
        name = path.relative_to(scratch).as_posix()
        data = path.read_bytes() if path.is_file() else b""
        if path.is_file() and b"\0" not in data and not name.startswith("shop/.git/"):
            text = data.decode(errors="surrogateescape")
            for actual, placeholder in placeholders.items():
                text = text.replace(actual, placeholder)
            files[name] = text.split("\n")
    return files


def record(venv, scratch):
    python = venv / "bin/python"
    os.environ.clear()
    os.environ.update(HOME=str(scratch / "home"), PATH=f"{venv}/bin:/usr/bin:/bin", LANG="C.UTF-8")
    project = ReleasedProject(scratch / "shop", venv)
    project.session = "before-the-upgrade"
    with FakeJev() as jev:
        jev.scores = {"customer data": 0.9}
        set_up(project, jev)
        work(project)
        launcher = next(venv.glob("lib/*/site-packages/jit_context/hook/launch.py"))
        placeholders = {
            str(launcher): "@LAUNCHER@",
            str(launcher.parents[1]): "@PACKAGE@",
            f"{python}3": "@PYTHON@",
            str(python): "@PYTHON@",
            str(scratch): "@SCRATCH@",
            jev.url: "@JEV@",
        }
        files = stored_files(scratch, placeholders)
        printed = {" ".join(command): project.json(*command, status=None) for command in interface.JSON_COMMANDS}
    api = interface.api_results(python, project.root)
    seen = {
        "commands": interface.flags(python, project.root),
        "json": {command: sorted(interface.fields(value)) for command, value in printed.items()},
        "api": sorted(interface.fields(api)),
        "entries": [entry["entry"] for entry in printed["list"]["entries"]],
        "stats": printed["stats"],
    }
    folder = RELEASES / api["version"]
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in (("files.json", files), ("interface.json", seen)):
        (folder / name).write_text(json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        record(Path(sys.argv[1]).resolve(), Path(temporary).resolve())
