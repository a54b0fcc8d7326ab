"""When a person asks the agent to remember something, the agent is told how to write an entry."""

from jit_context.hosts import instruction_files
from jit_context.match.prompt_text import own_words
from jit_context.model.verdict import AGENT, Notices

_HOW = """If the user wants this kept for later sessions, write it as an entry.
This project gives entries to its agents when they apply, so that the instruction files stay short.
Use the command, not a file tool:
- about a topic: jit new vocabulary NAME --keywords 'refund, credit note' --fires 'refund order 7' --body 'TEXT'
- about some files: jit new paths NAME --globs 'src/db/**' --before edit --fires src/db/a.py --body 'TEXT'
- before a command: jit new vocabulary NAME --before 'git commit' --body 'TEXT'
- for all work: jit new vocabulary NAME --always --body 'TEXT'
TEXT is a few lines: what to do, and why. No secrets. Add --user if it is about this person and not the project.
If `jit search WORDS` finds an entry on it, edit that one.
Test it with `jit dry-run --prompt`, `--file` or `--command`, then tell the user which file you wrote.
If they named another file for it, offer the entry, and do as they say."""

_PROMPT_READ = 4000  # characters
_SENTENCE_ENDS = (". ", "! ", "? ", "; ", " - ", "\n")
_BETWEEN_WORDS = str.maketrans('`"()[],:!?*@', " " * 12)
_LEAD_INS = frozenset(["please", "pls", "and", "also", "now", "ok", "okay", "so", "just", "but", "always", "oh"])
_ASKING = ("you to", "so you", "can you", "could you", "would you", "will you", "you should", "you must", "please")
_ONLY_RECALLING = ("what", "when", "where", "why", "how", "which", "who", "if", "whether", "me")
_PHRASES = (
    *("from now on", "for future reference", "for future sessions", "for next time"),
    *("in your memory", "to your memory", "this to memory", "that to memory"),
    *("make a note of", "memorize this", "memorize that"),
)
_WRITING = frozenset(["add", "append", "put", "write", "note", "save", "record", "document", "mention", "store"])
_CITING = frozenset(["described", "documented", "specified", "explained", "according", "following", "follow"])
_NEGATIONS = frozenset(["don't", "dont", "not", "never"])
_FILES = frozenset(name.lower() for name in (*instruction_files.NAMES, *instruction_files.PERSONAL_NAMES))


def offer_entry(prompt: str, notices: Notices) -> None:
    text = own_words(prompt)[:_PROMPT_READ].lower()
    for ending in _SENTENCE_ENDS:
        text = text.replace(ending, "\n")
    clauses = text.replace(", ", "\n").replace(": ", "\n").split("\n")
    parts = dict.fromkeys([*text.split("\n"), *clauses])
    if any(_asks_to_keep(part.translate(_BETWEEN_WORDS).rstrip(". ").split()) for part in parts):
        notices.add(_HOW, once="remember", audience=AGENT)


def _asks_to_keep(words: list[str]) -> bool:
    sentence = f" {' '.join(words)} "
    if any(f" {phrase} " in sentence for phrase in _PHRASES):
        return True
    for at, word in enumerate(words):
        if word == "remember" and _is_a_request(words[:at], words[at + 1 :]):
            return True
        if word.rpartition("/")[2] in _FILES and _is_written_to(words[:at], words[at + 1 :]):
            return True
    return False


def _is_a_request(before: list[str], after: list[str]) -> bool:
    """The words around "remember" ask to keep something, and not, as in "do you remember", to recall it."""
    is_addressed = _LEAD_INS.issuperset(before) or f" {' '.join(before)}".endswith(tuple(f" {one}" for one in _ASKING))
    says_when = after[:1] == ["when"] and "to" in after  # as in "remember when adding a column to bump the version"
    return is_addressed and (says_when or not after or after[0] not in _ONLY_RECALLING)


def _is_written_to(before: list[str], after: list[str]) -> bool:
    """These words stand around an instruction file's name, as in "add this to the" and "update … with"."""
    words = [word for word in before if word not in ("the", "our", "your", "my", "root", "project")]
    if words[-1:] == ["update"]:
        return not after or after[0] in ("with", "to", "and", "but", "so", "please", "file", "accordingly")
    is_only_cited = not _CITING.isdisjoint(words[-3:])
    verbs = [word for earlier, word in zip(["", *words], words, strict=False) if earlier not in _NEGATIONS]
    is_wanted = not _WRITING.isdisjoint(verbs)
    return words[-1:] in (["to"], ["in"], ["into"]) and is_wanted and not is_only_cited
