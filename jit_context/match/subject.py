"""What a trigger fires on, and what conditions are tried on."""

from jit_context.match.commands.found import Found
from jit_context.match.touch import Touch
from jit_context.shell.run import Run


class Subject:
    """One part of an event: a command, a file, or a text such as the prompt."""

    def __init__(self, texts: list[str], shown: str = "", touch: Touch | None = None) -> None:
        self.texts = texts  # its spellings
        self.shown = touch.shown if touch else shown
        self.touch = touch
        self.runs: list[Run] = [touch.run] if touch and touch.run else []
        self.found: Found | None = None  # for a command: where the pattern matched
        self.trigger = ""  # the pattern that fired on it, where the entry has several
        self.at_stake = ""  # what `only_if` found, as a line for the refusal
        self.is_unread = False  # it stands for the part of a call that lies past a limit, and so could be anything

    def has(self, wanted: str, required: bool) -> bool:
        return self.found.has(wanted, required) if self.found else any(wanted in text for text in self.texts)


def of_command(found: Found) -> Subject:
    subject = Subject([found.text], found.text)
    subject.found = found
    subject.runs = found.runs
    subject.trigger = found.trigger
    return subject
