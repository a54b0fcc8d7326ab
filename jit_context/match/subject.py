"""One part of a call that a tool rule is tried on: a command, a file, or a text."""

from jit_context.match.commands.found import Found
from jit_context.match.touch import Touch
from jit_context.shell.run import Run


class Subject:
    def __init__(self, texts: list[str], shown: str = "", touch: Touch | None = None) -> None:
        self.texts = texts
        self.shown = touch.shown if touch else shown
        self.touch = touch
        self.runs: list[Run] = [touch.run] if touch and touch.run else []
        self.found: Found | None = None

    def has(self, wanted: str, required: bool) -> bool:
        return self.found.has(wanted, required) if self.found else any(wanted in text for text in self.texts)
