"""Run `jit generate` on three large packages, and count what it writes and what fires on unrelated prompts.

Needs pip and npm. Nothing that is downloaded is installed or run. Usage: python benchmarks/generators.py
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import jit_context

PACKAGES = ["sympy==1.13.3", "homeassistant==2025.1.4", "aws-cdk-lib@2.175.0"]
PROMPTS = Path(__file__).with_name("relevance")


def unpack(package: str, folder: Path) -> Path:
    wheel = ["pip", "download", "--no-deps", "--only-binary=:all:", "--python-version=3.13"]
    fetch = [sys.executable, "-m", *wheel] if "==" in package else ["npm", "pack", "--ignore-scripts"]
    subprocess.run([*fetch, package], cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    (archive,) = folder.iterdir()
    if archive.suffix == ".whl":
        shutil.unpack_archive(archive, folder / "package", "zip")
    else:
        shutil.unpack_archive(archive, folder, filter="data")
    return folder / "package"


def fired(root: Path, prompts: list[str]) -> dict[str, list[str]]:
    """The prompts that bring something, each in a new session and with Jev off."""
    found = {}
    for prompt in prompts:
        hits = jit_context.evaluate({"hook_event_name": "UserPromptSubmit", "prompt": prompt}, root)["hits"]
        if triggers := [hit["trigger"] for hit in hits if hit["outcome"] != "held"]:
            found[prompt] = triggers
    return found


def measure(root: Path) -> None:
    (root / ".claude/jit-context").mkdir(parents=True, exist_ok=True)
    output = subprocess.check_output([sys.executable, "-m", "jit_context", "generate", "--json", "--base", root])
    for source in json.loads(output)["sources"]:
        on_paths = sum(file.startswith("paths/") for file in source["written"] + source["unchanged"])
        print(f"  {source['name']}: {on_paths} path entries, {source['entries'] - on_paths} keyword entries")
    sets = {
        "unrelated": (PROMPTS / "unrelated.txt").read_text("utf-8").splitlines(),
        "web shop": [
            json.loads(line)["prompt"] for line in (PROMPTS / "prompts.jsonl").read_text("utf-8").splitlines()
        ],
    }
    for name, prompts in sets.items():
        found = fired(root, prompts)
        triggers = sorted({trigger for triggers in found.values() for trigger in triggers})
        print(f"  {name} prompts that fire: {len(found)} of {len(prompts)} {triggers}")


if __name__ == "__main__":
    for package in PACKAGES:
        print(package)
        with tempfile.TemporaryDirectory() as folder:
            measure(unpack(package, Path(folder)))
