"""What keeps coming up, in prompts and in paths, with no entry to answer it."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, groupby
from typing import Any

from jit_context import system
from jit_context.compiler.settings import read_settings
from jit_context.engine import pipeline
from jit_context.hosts.setups import SETUPS, TRANSCRIPT_FORMATS
from jit_context.index.pattern import search
from jit_context.index.terms import EVERYDAY, terms
from jit_context.index.text import base_forms
from jit_context.index.tree import Tree
from jit_context.insight.transcripts.history import History
from jit_context.insight.transcripts.lines import ODD_SHAPE
from jit_context.judge.jev.redact import MASK, redact
from jit_context.judge.judge import Judge
from jit_context.match.parsed_call import ParsedCall
from jit_context.match.touch import Touch
from jit_context.model.call import WRITES, FileUse, ToolCall
from jit_context.model.entry import MANUAL
from jit_context.model.event import Event
from jit_context.model.hit import Hit
from jit_context.model.session import Session
from jit_context.sources.draft import slug

_FILLER = EVERYDAY | frozenset(
    """
    across actually ago ahead almost although anymore anyone anyway anywhere away came come enough even ever
    everyone everywhere five four gave goes gone half however itself later least less maybe nobody nothing often
    perhaps pls probably quite rather said seen shouldn since somehow someone sometimes somewhere soon sorry ten though
    three today tomorrow took twice unless wasn went yeah yesterday
    """.split()  # noqa: SIM905
)
# Every project says these. They count only beside a telling word, as in `flaky test`.
_GENERIC = frozenset(
    """
    able app better big bit branch break broken bug build case class clean commit continue correct current data day
    debug delete different empty end error example explain fail failed failing failure feature fine finish fixed folder
    full function great happen hello hey hour idea implement improve investigate issue line list little logic long lot
    main mean merge method minute missing month morning move name nice number open page part pass passing people
    perfect person place problem proceed project push quick read real refactor remove rename repo result return review
    running script second seem showing simple slow small sound start step stop stuff task test text type understand
    value version wait week whole wrong year
    """.split()  # noqa: SIM905
)
_NOT_PROSE = re.compile(rf"```.*?(?:```|\Z)|{re.escape(MASK)}|<[^<>\s]+>|(?<!\S)\S*[/\\@]\S*", re.S)
_TOKEN = re.compile(r"\w+(?:[.-]\w+)*|[^\w\s]|\n")
_HOST_FOLDERS = [SETUPS[host].adapter.FOLDER for host in TRANSCRIPT_FORMATS]
_UNTENDED = {".git", ".venv", "node_modules", "__pycache__", *_HOST_FOLDERS}
_PROMPT_BYTES = 2000  # more than this was pasted, not said
_LONGEST_PHRASE = 3
_MOST_TOPICS = 200_000


@dataclass(slots=True)
class _Topic:
    text: str
    sessions: int = 0
    times: int = 0
    last_session: int = -1


class _Topics(dict[str, _Topic]):
    def note(self, texts: Iterable[tuple[str, str]], session: int) -> None:
        """Each text comes with the key that its spellings share. The shortest spelling is kept."""
        for key, text in texts:
            topic = self.get(key) or self.setdefault(key, _Topic(text))
            topic.text, topic.times = min(topic.text, text, key=len), topic.times + 1
            topic.sessions, topic.last_session = topic.sessions + (topic.last_session != session), session
        if len(self) > _MOST_TOPICS:
            for key in sorted(self, key=lambda key: self[key].sessions)[: _MOST_TOPICS // 2]:
                del self[key]

    def recurring(self) -> list[tuple[str, _Topic]]:
        found = [item for item in self.items() if item[1].sessions > 1]
        return sorted(found, key=lambda item: (-item[1].sessions, -item[1].times, item[0]))


def find_misses(tree: Tree, history: History, most: int) -> dict[str, Any]:
    phrases, folders = _Topics(), _Topics()
    bare_folder = lru_cache(20_000)(lambda path: _bare_folder(tree, path))
    sessions = set()
    for number, moments in enumerate(history.sessions()):
        for when, event in moments:
            if when < history.since:
                continue
            sessions.add(number)
            try:
                if event.kind == "prompt" and not event.agent:
                    phrases.note(dict(_phrases(tree, event.text)).items(), number)
                elif event.kind == "tool" and event.call:
                    touches = [Touch(tree, file, event.home) for file in ParsedCall(event).files]
                    touched = {bare_folder(touch.inside) for touch in touches if touch.inside}
                    folders.note(((folder, folder) for folder in touched if folder), number)
            except ODD_SHAPE:
                history.skipped["broken_lines"] += 1
    names: set[str] = set()
    return {
        "sessions": len(sessions),
        "phrases": [_suggest(tree, topic, "phrase", names) for topic in _distinct(tree, phrases, most)],
        "folders": [_suggest(tree, topic, "folder", names) for _, topic in folders.recurring()[:most]],
        "skipped": dict(history.skipped),
    }


def _hits(tree: Tree, event: Event, part: str) -> list[Hit]:
    event.parts = (part,)
    return [hit for hit in pipeline.match([tree], event, Session(), Judge()).hits if not hit.only_suggested]


def _phrases(tree: Tree, prompt: str) -> Iterator[tuple[str, str]]:
    """Runs of telling words. A run is answered if it holds a word of an entry that the prompt fired."""
    event = Event("prompt")
    event.text = redact(prompt, _PROMPT_BYTES)
    entries = [hit.entry for hit in _hits(tree, event, "prompt") if not hit.entry.always]
    answered = terms(" ".join(word for entry in entries for word in entry.keywords or [entry.description]))
    for is_telling, group in groupby(_TOKEN.findall(_NOT_PROSE.sub(".", event.text)), _is_telling):
        words = list(group)
        if not is_telling or (answered and answered & terms(" ".join(words))):
            continue
        words = [word.lower() for word in words]
        bases = [(base_forms(word) or [word])[0] for word in words]
        specific = [_GENERIC.isdisjoint([word, *base_forms(word)]) for word in words]
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                if any(specific[start:end]):
                    yield " ".join(bases[start:end]), " ".join(words[start:end])


def _is_telling(word: str) -> bool:
    """Numbers, hashes and ids are not."""
    digits = sum(map(str.isdigit, word))
    is_word = word[0].isalpha() and digits < 3 and (2 if word.isascii() and word.islower() else 1) < len(word) <= 30
    return is_word and _FILLER.isdisjoint([word.lower(), *base_forms(word.lower())])


def _distinct(tree: Tree, phrases: _Topics, most: int) -> list[_Topic]:
    """Of phrases that overlap, one. A longer one says more, so it wins unless a part is much more common."""
    blacklist = read_settings(tree).blacklist
    chosen: list[tuple[set[str], _Topic]] = []
    for key, topic in sorted(phrases.recurring(), key=lambda item: -item[1].sessions * (3 + item[0].count(" "))):
        words = set(key.split())
        if len(chosen) == most:
            break
        if not (blacklist and search(blacklist, topic.text)) and not any(
            words <= others or others <= words or (words & others and topic.sessions == other.sessions)
            for others, other in chosen
        ):
            chosen.append((words, topic))
    return sorted((topic for _, topic in chosen), key=lambda topic: (-topic.sessions, -topic.times))


def _bare_folder(tree: Tree, inside: str) -> str:
    """The folder of a file that fires no entry, if that folder is still there and is the team's own."""
    path, folder = f"{tree.root}/{inside}", system.parent(inside)
    is_tended = folder.isprintable() and _UNTENDED.isdisjoint(folder.split("/"))
    if not is_tended or system.is_folder(path) or not system.is_folder(f"{tree.root}/{folder}"):
        return ""
    event = Event("tool")
    event.cwd = tree.root
    event.call = ToolCall("Edit")
    event.call.files = [FileUse(path, WRITES)]
    return "" if _hits(tree, event, "path") else folder


def _suggest(tree: Tree, topic: _Topic, kind: str, taken: set[str]) -> dict[str, Any]:
    if kind == "phrase":
        dimension, trigger = "vocabulary", ["--keywords", topic.text]
    else:
        dimension, trigger = "paths", ["--match", "^" + re.sub(r"[][(){}.*+?^$|\\]", r"\\\g<0>", topic.text) + "/"]
    stem = slug(topic.text).replace("readme", "read-me")  # a README is never an entry
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    name = next(n for n in names if n not in taken and not system.exists(f"{tree.folder}/{dimension}/{MANUAL}/{n}.md"))
    taken.add(name)
    command = shlex.join(["jit", "new", dimension, name, *trigger])
    return {kind: topic.text, "sessions": topic.sessions, "times": topic.times, "command": command}
