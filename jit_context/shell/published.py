"""The text that a command commits or posts."""

from jit_context import system
from jit_context.shell.expand import resolve
from jit_context.shell.line import Line
from jit_context.shell.run import INPUT, Run


class Published:
    """`texts` are on the line, and `files` hold more. Unless it is `whole`, some is made only when the line runs."""

    def __init__(self, run: Run, line: Line, written: set[str]) -> None:
        """`written` has the files that the line changes."""
        self.line = line
        self.written = written
        self.texts: list[str] = []
        self.files: list[str] = []
        self.whole = True
        for at in run.roles.having("post", "postfile"):
            value, is_file = run.roles.value(at), run.roles.of[at] == "postfile"
            if "api" in run.words[:3] and not is_file:  # `-f body=TEXT`, or `-F body=@FILE`
                value = value.partition("=")[2]
                value, is_file = value.removeprefix("@"), value.startswith("@")
            if not is_file:
                self.texts.append(value.replace("$PWD/", run.cwd + "/").replace("$HOME/", system.home() + "/"))
                self._add_output(run.fed_by.get(at, []))
            elif value not in ("-", "/dev/stdin"):
                self._add_file(resolve(value, run.cwd))
            elif run.stdin is not None:
                self.texts.append(run.stdin)
            else:
                self._add_output([run, *run.fed_by.get(INPUT, [])])

    def _add_output(self, sources: list[Run]) -> None:
        for source in sources:
            if source.output is None:
                names = [source.roles.value(at) for at in source.roles.having("read")]
                names += [target for sign, target in source.redirects if sign == "<"]
                for name in names:
                    self._add_file(resolve(name, source.cwd))
        if sources and sources[-1].output is None and not self.files:
            self.whole = False

    def _add_file(self, path: str) -> None:
        written = self.line.files.get(path)
        if written and written.text is not None:
            self.texts.append(written.text)
        else:
            self.files.append(path)
            self.whole = self.whole and path not in self.written
