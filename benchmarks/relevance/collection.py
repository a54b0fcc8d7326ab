"""A collection: entries, and prompts that are each labelled with the entries that they call for."""

import json
import random
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks import corpus
from jit_context.index.tree import Tree
from jit_context.runtime import trees
from jit_context.sources.draft import render

SHOP = Path(__file__).parent


@dataclass
class Collection:
    name: str
    entries: list[dict]
    prompts: list[dict]

    @classmethod
    def read(cls, path):
        """A JSON file with `entries` and `prompts`, or a folder with a .jsonl file of each."""
        if path.is_dir():
            entries, prompts = (_read_lines(path / f"{name}.jsonl") for name in ("entries", "prompts"))
            return cls("shop" if path.resolve() == SHOP.resolve() else path.name, entries, prompts)
        data = json.loads(path.read_text("utf-8-sig"))
        return cls(path.stem, data["entries"], data["prompts"])

    def write(self, root):
        """As a new project's tree, which is returned with its indexes built."""
        folder = Path(root, ".claude/jit-context/vocabulary/00-manual")
        folder.mkdir(parents=True)
        for entry in self.entries:
            fields = {key: entry.get(key) for key in ("title", "description", "keywords")}
            (folder / f"{entry['name']}.md").write_text(render(fields, entry["body"]), "utf-8")
        return trees.load(Tree(Path(root).as_posix()))

    def without_keywords(self):
        return replace(self, entries=[entry | {"keywords": []} for entry in self.entries])

    def cut_to(self, characters):
        return replace(self, entries=[entry | {"body": entry["body"][:characters]} for entry in self.entries])

    def sample(self, size, seed):
        """Some of the entries, with the prompts that call for no other."""
        entries = random.Random(seed).sample(self.entries, size)
        names = {entry["name"] for entry in entries}
        return replace(self, entries=entries, prompts=[case for case in self.prompts if names >= set(case["relevant"])])

    def crowded(self, size):
        """With made-up entries added. Each is as long as a real one, and mixes the words of two."""
        chance = random.Random(size)
        added = []
        for number in range(size - len(self.entries)):
            one, other = chance.sample(self.entries, 2)
            name = corpus.name_of(number)
            description = f"{name} {_mix(one['description'], other['description'], chance)}"
            added.append({"name": name, "description": description, "body": _mix(one["body"], other["body"], chance)})
        return replace(self, entries=self.entries + added)


def _read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def _mix(one, other, chance):
    words = f"{one} {other}".split()
    return " ".join(word for word in words if chance.random() < 0.5)
