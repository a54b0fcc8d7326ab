"""Parse a line of bash into commands, in one pass. Nothing is expanded here."""

from jit_context.model import limits
from jit_context.shell.compounds import compound, function
from jit_context.shell.nested import read_heredocs, read_part
from jit_context.shell.syntax import ENDS_WORD, Command, Cursor, Part, PastLimit, Source, Unparsable, Word

_BLANKS = " \t\r"
_SPECIAL = ENDS_WORD | frozenset("\\'\"`$")
_SPECIAL_IN_QUOTES = frozenset('\\"`$')
_REDIRECTS = ("<<<", "<<-", "&>>", "<<", ">>", ">|", ">&", "<&", "<>", "&>", "<", ">")
_CONNECTORS = (";;&", ";;", ";&", "&&", "||", "|&", ";", "&", "|", "\n")
_KEYWORDS = ("{", "}", "if", "then", "fi", "while", "until", "for", "select", "do", "done", "case", "esac", "function")


def scan(source: Source, depth: int = 0) -> list[Command]:
    if len(source.text) > limits.COMMAND.most:
        raise PastLimit(limits.COMMAND)
    return Scanner(source, depth).commands("")


class Scanner(Cursor):
    words = 0

    def skip(self, newlines: bool = False) -> None:
        while char := self.peek():
            if char in _BLANKS:
                self.at += 1
            elif char == "#":
                self.source.hidden.append((self.at, self.find("\n")))
                self.at = self.find("\n")
            elif char == "\n" and newlines:
                self.at += 1
                self.end_line()
            elif not (char == "\\" and self.take("\\\n", "\\\r\n")):
                return

    def end_line(self) -> None:
        if self.heredocs:
            read_heredocs(self)

    def commands(self, closer: str) -> list[Command]:
        """Up to and including `closer`. An arm of a `case` ends at `;;`, or before `esac`."""
        if closer:
            self.deeper()
        found: list[Command] = []
        while True:
            self.skip(newlines=True)
            keyword = self.keyword()
            if not self.peek() and not closer:
                break
            if not self.peek():
                raise Unparsable(f'"{closer}" is missing')
            if closer == ";;" and (keyword == "esac" or self.take(";;&", ";;", ";&")):
                break
            if closer and (keyword == closer or closer == ")") and self.take(closer):
                break
            if closer in ("fi", "done") and keyword in ("then", "elif", "else", "do"):
                self.take(keyword)
                continue
            found.append(command := self.command())
            self.skip()
            if not self.text.startswith((";;", ";&"), self.at):
                command.then = self.take(*_CONNECTORS).replace("|&", "|")
            if command.then == "\n":
                command.then = ";"
                self.end_line()
        if closer:
            self.depth -= 1
        return found

    def command(self) -> Command:
        command = Command()
        keyword = self.keyword()
        while keyword == "!" or (keyword == "time" and self.text.startswith(("time (", "time {", "time for"), self.at)):
            command.negated |= self.take(keyword) == "!"
            self.skip()
            keyword = self.keyword()
        if self.peek() == "(" or keyword in _KEYWORDS:
            compound(self, command, keyword)
        self.arguments(command, in_test=keyword == "[[")
        if not (command.kind or command.words or command.redirects):
            raise Unparsable(f'"{self.peek()}" is out of place')
        return command

    def arguments(self, command: Command, in_test: bool) -> None:
        while True:
            self.skip(newlines=in_test)
            start, char = self.at, self.peek()
            if in_test and char and char in "&|<>()":
                self.at += 1
            elif char and char in "<>&0123456789" and self.redirect(command):
                continue
            elif char == "(" and len(command.words) == 1 and not command.kind:
                function(self, command)
            elif not char or command.kind or (char in ENDS_WORD and char not in "<>"):
                return
            else:
                command.words.append(self.word())
                in_test = in_test and self.text[start : self.at] != "]]"

    def redirect(self, command: Command) -> bool:
        start = self.at
        while self.peek().isdigit() and self.at - start < 4:
            self.at += 1
        number = self.text[start : self.at]
        operator = "" if self.text.startswith(("<(", ">("), self.at) else self.take(*_REDIRECTS)
        if not operator:
            self.at = start
            return False
        self.skip()
        target = self.word()
        if operator in ("<<", "<<-"):
            self.heredocs.append((target, operator == "<<-"))
        command.redirects.append((number + operator.rstrip("-"), target))
        return True

    def word(self, ends: frozenset[str] = ENDS_WORD) -> Word:
        start, text = self.at, self.text
        parts: list[Part] = []
        self.words += 1
        if self.words > limits.COMMAND_WORDS.most:
            raise PastLimit(limits.COMMAND_WORDS)
        while char := self.peek():
            here = self.at
            if char not in _SPECIAL and char not in ends:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL and text[at] not in ends:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], False))
                continue
            if char == " " and ends is ENDS_WORD:
                break
            is_process = ends is ENDS_WORD and text.startswith(("<(", ">("), here)
            is_list = char == "(" and parts and text[here - 1] in "=@?*+!"
            if is_process or is_list or char == "`" or (char == "$" and not text.startswith('$"', here)):
                parts.append(self.nested(quoted=False))
            elif char in ends:
                break
            elif char == "'":
                self.at += 1
                self.at = self.find("'") + 1
                if self.at > self.end:
                    raise Unparsable("a quote is never closed")
                parts.append(Part("text", text[here + 1 : self.at - 1], True))
            elif self.take('"', '$"'):
                parts += self.quoted('"')
            elif char == "\\":
                if not self.take("\\\n", "\\\r\n"):
                    self.at = min(here + 2, self.end)
                    parts.append(Part("text", text[self.at - 1], True))
            else:  # a space or an operator inside `${...}`
                self.at += 1
                parts.append(Part("text", char, False))
        if self.at == start and ends is ENDS_WORD:
            raise Unparsable("a word is missing")
        return Word(parts, self.source, start, self.at)

    def quoted(self, closer: str) -> list[Part]:
        """The inside of double quotes, or with no closer, of a heredoc."""
        parts = [Part("text", "", True)]
        while not (closer and self.take(closer)):
            here, char, text = self.at, self.peek(), self.text
            if not char:
                if closer:
                    raise Unparsable("a quote is never closed")
                break
            if char in "$`":
                parts.append(self.nested(quoted=True))
            elif char == "\\" and (escaped := self.take("\\\n", "\\\\", "\\$", "\\`", "\\" + (closer or "$"))):
                parts.append(Part("text", escaped[1].strip("\n"), True))
            else:
                at, end = here + 1, self.end
                while at < end and text[at] not in _SPECIAL_IN_QUOTES:
                    at += 1
                self.at = at
                parts.append(Part("text", text[here:at], True))
        return parts

    def nested(self, quoted: bool) -> Part:
        return read_part(self, quoted)
