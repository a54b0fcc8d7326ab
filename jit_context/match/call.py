"""A tool call, as one tree sees it."""

from jit_context.match.scan import Scan
from jit_context.match.search import Search
from jit_context.match.touch import Touch
from jit_context.shell.line import Line


class Call:
    def __init__(self, search: Search, scan: Scan) -> None:
        self.search = search
        self.scan = scan
        self.tree = search.tree
        self.event = search.event
        self.names = scan.call.names
        self.command = scan.call.command
        self.is_shell = scan.call.is_shell
        self.is_file_tool = scan.call.is_file_tool
        self._touches: list[Touch] | None = None

    @property
    def line(self) -> Line:
        return self.scan.line

    @property
    def touches(self) -> list[Touch]:
        if self._touches is None:
            self._touches = []
            if self.scan.files:
                self._touches = [Touch.of(self.tree, file, self.event.home) for file in self.scan.files]
        return self._touches
