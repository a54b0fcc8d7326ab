"""Every limit past which something goes unchecked or undelivered.

Code that meets a limit passes its `notice` to the user. A test holds the table in docs/limits.md to this list.
"""


class Limit:
    def __init__(self, what: str, most: int, unit: str, past_it: str) -> None:
        self.what = what
        self.most = most
        self.unit = unit
        self.past_it = past_it

    def notice(self, where: str = "") -> str:
        text = f"{self.what} has a limit of {self.most:,} {self.unit}. {self.past_it}"
        return f"{where}: {text}" if where else text


PAYLOAD = Limit("A host's message", 32_000_000, "bytes", "Past it, no rule is checked.")
PROMPT = Limit("A prompt", 2_000_000, "characters", "Past it, only its start and its end are searched.")
PATTERN_TIME = Limit(
    "A pattern's search",
    250,
    "milliseconds",
    "A pattern that took too long counts as a match in a rule that can refuse. Any other is skipped. Simplify it.",
)
SLOW_PATTERNS = Limit(
    "One event", 8, "slow patterns", "Past it, every other regex is treated as one that took too long."
)

_AS_TEXT = "Past it, the line is matched as text, and the files that it touches are only guessed."
COMMAND = Limit("A command line", 8_000_000, "characters", _AS_TEXT)
COMMAND_WORDS = Limit("A command line", 200_000, "words", _AS_TEXT)
COMMAND_DEPTH = Limit("A command line", 32, "levels of nesting", _AS_TEXT)
COMMAND_WORK = Limit("What a command line expands to", 25_000_000, "characters", _AS_TEXT)
COMMAND_AS_TEXT = Limit(
    "A command line that is matched as text",
    200_000,
    "characters",
    "Past it, its middle is searched only for each pattern as it is written.",
)
FILES_FOLLOWED = Limit(
    "What a command's patterns and folders stand for", 10_000, "files", "Rules on files do not see the rest."
)
NAMES_LISTED = Limit(
    "The search for a command's files", 300_000, "names", "Rules on files do not see what lies past it."
)
PATCH = Limit("A patch that a command applies", 8_000_000, "bytes", "Rules on files do not see the rest.")
