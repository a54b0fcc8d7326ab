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
            fields = {key: entry.get(key) for key in ("title", "description", "keywords", "fires")}
            (folder / f"{entry['name']}.md").write_text(render(fields, entry["body"]), "utf-8")
        return trees.load(Tree(Path(root).as_posix()))

    def without_keywords(self):
        return replace(self, entries=[entry | {"keywords": []} for entry in self.entries])

    def merged_with(self, others):
        """One large tree of several fields."""
        parts = [self, *others]
        entries = [entry for part in parts for entry in part.entries]
        prompts = [case for part in parts for case in part.prompts]
        return Collection(" + ".join(part.name for part in parts), entries, prompts)

    def half_taught(self):
        """Every second prompt of an entry becomes one of its `fires` examples, and the others are kept to score."""
        examples = {entry["name"]: [] for entry in self.entries}
        for case in self.prompts[::2]:
            for name in case["relevant"]:
                examples[name].append(" ".join(case["prompt"].split()))
        entries = [entry | {"fires": examples[entry["name"]]} for entry in self.entries]
        return replace(self, entries=entries, prompts=self.prompts[1::2])

    def buried(self, filler, characters):
        """With each prompt in the middle of so many characters of other people's sentences."""
        chance = random.Random(characters)
        text = " ".join(case["prompt"] for case in filler if case["prompt"].endswith((".", "?")))

        def some():
            start = chance.randrange(max(1, len(text) - characters))
            return text[start : start + characters // 2]

        prompts = [case | {"prompt": f"{some()}\n{case['prompt']}\n{some()}"} for case in self.prompts]
        return replace(self, prompts=prompts)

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


def read_unrelated(path):
    """Prompts that call for no entry: a text file with one to a line, or a folder of recorded conversations."""
    if path.is_dir():
        records = [json.loads(file.read_text("utf-8")) for file in sorted(path.glob("*.json"))]
        events = [event for record in records for session in record["sessions"] for event in session["events"]]
        prompts = [event["prompt"] for event in events if event.get("by") == "person"]
    else:
        prompts = path.read_text("utf-8-sig").splitlines()
    return Collection(path.stem, [], [{"prompt": prompt, "relevant": []} for prompt in prompts if prompt.strip()])


def _read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def _mix(one, other, chance):
    words = f"{one} {other}".split()
    return " ".join(word for word in words if chance.random() < 0.5)
