"""Every limit past which something goes unchecked or undelivered.

Code that meets a limit passes its `notice` to the user. A test holds the table in docs/limits.md to this list.
"""

from __future__ import annotations

from jit_context.model.entry import MOST_BYTES


class Limit:
    def __init__(self, what: str, most: int, unit: str, past_it: str) -> None:
        self.what = what
        self.most = most
        self.unit = unit
        self.past_it = past_it

    def set_to(self, most: int) -> Limit:
        """For a limit that a setting can change."""
        return Limit(self.what, most, self.unit, self.past_it)

    def notice(self, where: str = "") -> str:
        text = f"{self.what} has a limit of {self.most:,} {self.unit}. {self.past_it}"
        return f"{where}: {text}" if where else text


class Unchecked(Exception):
    """A limit keeps a rule from being checked. The text is the limit's notice."""


_RULE_ASKS = "Past it, a refusing rule that may be about the rest asks you."

PAYLOAD = Limit(
    "A host's message", 32_000_000, "bytes", "Past it, no rule is checked, and you are asked about a tool call."
)
PROMPT = Limit("A prompt", 2_000_000, "characters", "Past it, only its start and its end are searched.")
BACKLOG = Limit(
    "What entries that match every file add between compactions",
    100_000,
    "bytes",
    "Past it, they are only listed. Narrow their triggers, or raise JIT_BACKLOG_KB in config.env.",
)
CHECKED_FILES = Limit(
    "The check of a folder of knowledge at each prompt",
    20_000,
    "files",
    "Past it, an edit to one of its entries counts from the next session, or the next `jit rebuild`.",
)
PATTERN_TIME = Limit(
    "A pattern's search",
    250,
    "milliseconds",
    "A pattern that took too long counts as a match in a rule that can refuse. Any other is skipped. Simplify it.",
)
FACT_TIME = Limit("Asking the disk for `only_if`", 2, "seconds", "Past it, the rule holds.")
SLOW_PATTERNS = Limit(
    "One event", 8, "slow patterns", "Past it, every other regex is treated as one that took too long."
)
PLUGIN_TIME = Limit("A plugin's wait for the hook", 10, "seconds", "Past it, no rule is checked on that event.")
REPLY_TIME = Limit(
    "The wait for a reply to reach the transcript", 3, "seconds", "Past it, no `replies` entry is tried on its text."
)
FILE_READ = Limit("A file that a rule looks into", 16_000_000, "bytes", _RULE_ASKS)
CARRIED = Limit("What is carried over for a host that cannot show it at once", 1900, "bytes", "The rest is lost.")
_MAY_COME_LATER = "The rest are left out of this event, and may come with a later prompt."
ALWAYS_ENTRIES = Limit("One event", 200, "`always` entries from a tree", _MAY_COME_LATER)
KEYWORD_ENTRIES = Limit("One event", 120, "entries found by keyword in a tree", _MAY_COME_LATER)

_AS_TEXT = "Past it, the line is matched as text, and a refusing rule that does not fire asks you."
COMMAND = Limit("A command line", 8_000_000, "characters", _AS_TEXT)
COMMAND_WORDS = Limit("A command line", 100_000, "words", _AS_TEXT)
COMMAND_DEPTH = Limit("A command line", 32, "levels of nesting", _AS_TEXT)
COMMAND_WORK = Limit("What a command line expands to", 12_000_000, "characters", _AS_TEXT)
COMMAND_AS_TEXT = Limit(
    "A command line that is matched as text",
    200_000,
    "characters",
    "Past it, its middle is searched only for each pattern as it is written.",
)
FILES_FOLLOWED = Limit("What a command's patterns and folders stand for", 10_000, "files", _RULE_ASKS)
NAMES_LISTED = Limit("The search for a command's files", 300_000, "names", _RULE_ASKS)
SEARCHED = Limit("The text that is read to tell what `grep -l` lists", 50_000_000, "bytes", _RULE_ASKS)
PATCH = Limit("A patch that a command applies", 8_000_000, "bytes", _RULE_ASKS)

# Met when a tree is compiled. Each is told as a problem of its file.
_NOT_IN_FORCE = "Past it, the entry is not in force."
ENTRY = Limit("An entry", MOST_BYTES, "bytes", _NOT_IN_FORCE)
FOLDER_DEPTH = Limit("A layer", 32, "levels of folders", "What lies deeper is not in force.")
VALUE_DEPTH = Limit("A value in frontmatter", 4, "levels of lists", _NOT_IN_FORCE)
PATTERN_LENGTH = Limit("A pattern", 4096, "characters", _NOT_IN_FORCE)
PATTERN_REPEATS = Limit("A count in a regex", 1000, "repeats", _NOT_IN_FORCE)
PATTERN_DEPTH = Limit("A regex", 40, "levels of groups or repeats", _NOT_IN_FORCE)
GLOB_CHOICES = Limit("A glob or a listed pattern", 256, "alternatives in braces", _NOT_IN_FORCE)
DESCRIPTION = Limit("A description", 1024, "characters", "The rest does not count in finding the entry. Shorten it.")
KEYWORD = Limit("A keyword", 32, "words", "Past it, the keyword is left out.")
OWN_INDEX = Limit("A layer's own index", 64_000_000, "bytes", "Past it, none of its rows is in force.")
SETTINGS = Limit("A tree's config.env", 1_000_000, "bytes", "Past it, none of its settings is in force.")

# Met when Jev is asked.
JEV_TIME = Limit("Jev's answer to one event", 2, "seconds", "Past it, Jev counts as having failed.")
JEV_REPLY = Limit("Jev's reply", 1_000_000, "bytes", "Past it, Jev counts as having failed.")
JEV_REQUEST = Limit("A request to Jev", 32_000, "bytes", "The entries that do not fit go without Jev's answer.")
JEV_TEXTS = Limit("One event for Jev", 12, "different texts", "The entries about further ones go without its answer.")
JEV_TEXT = Limit(
    "A text for Jev",
    8000,
    "bytes for a prompt or command, and less for other kinds",
    "Past it, Jev has seen only its start and its end.",
)
JEV_QUESTION = Limit(
    "A question for Jev",
    1000,
    "bytes, and less when there are many",
    "Past it, Jev is shown only its start and its end.",
)
EMBEDDED_ENTRIES = Limit(
    "A vocabulary for the semantic judge", 10_000, "entries", "Past it, they are ranked by their words alone."
)

# Met by a command.
GIT_TIME = Limit("A run of git", 300, "seconds", "Past it, git counts as having failed.")
TRANSCRIPT_LINE = Limit(
    "A transcript's line", 16_000_000, "bytes", "Past it, the line is skipped and counted as broken."
)
COMMIT_FILES = Limit("A replayed commit", 200, "files", "Past it, an even sample of its files is replayed.")
