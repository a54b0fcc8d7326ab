"""What every fact needs for one call: a safe way to ask git, and to tell whether the disk can answer at all."""

import time

from jit_context import system
from jit_context.hints import Any, Callable, Sequence
from jit_context.match.facts.scratch import Scratch, overlap
from jit_context.model import limits
from jit_context.model.call import WRITES, ToolCall
from jit_context.model.session import Session
from jit_context.shell.expand import resolve
from jit_context.shell.files import CallFile
from jit_context.shell.line import Line
from jit_context.shell.listing import SOME
from jit_context.shell.programs import look_up
from jit_context.shell.run import Run

_REDIRECT_GIT = ("GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR=")
_LONGEST_QUOTE = 60


class Unknown(Exception):
    """The fact cannot be had quickly and surely, so the rule holds. The text says why, if that helps the agent."""


class Inquiry:
    """One call, with all the files that it touches. `line` is None if it is no command."""

    def __init__(
        self, call: ToolCall, cwd: str, line: Line | None, files: Sequence[CallFile], session: Session
    ) -> None:
        self.call = call
        self.cwd = cwd
        self.line = line
        self.files = files
        self.session = session
        self.remembered: dict[tuple[str, ...], Any] = {}  # what a fact has worked out, for the next subject
        self._deadline = time.monotonic() + limits.FACT_TIME.most
        self._runs = line.runs if line else []
        self._places = {run: place for place, run in enumerate(self._runs)}
        self._files_by_run: dict[Run | None, list[CallFile]] = {}
        for file in files:
            self._files_by_run.setdefault(file.run, []).append(file)
        self._scratch = Scratch()
        self._scratch_place = 0  # of the first command that the scratch has not been told of

    def git(self, folder: str, *arguments: str, stdin: str = "") -> str:
        """Return what git prints. Raises Unknown."""
        from jit_context import git  # which loads `subprocess`, and many facts are had without it

        if ("questions",) not in self.remembered:
            self.remembered["questions",] = git.Questions(self._deadline - time.monotonic())
        questions: git.Questions = self.remembered["questions",]
        try:
            return questions.ask(folder, *arguments, stdin=stdin)
        except git.GitError as error:
            raise Unknown(f"git did not answer ({error})") from error

    def check_time_left(self) -> None:
        if time.monotonic() >= self._deadline:
            raise Unknown("looking took too long")

    def files_of(self, run: Run) -> list[CallFile]:
        return self._files_by_run.get(run, [])

    def earlier(self, run: Run) -> list[Run]:
        """Return the commands that may run before this one. In a loop, that is all of the loop."""
        self.check_time_left()
        place = self._places.get(run.inside or run, len(self._runs))
        repeated = [later for later in self._runs[place + 1 :] if later.loop is run.loop] if run.loop else []
        return [one for one in self._runs[:place] + repeated if not one.inside and one.shell == run.shell]

    def unwrapped(self, run: Run) -> Run:
        """Return the known command that a program which we do not know is given, as in `wrapper git add .`."""
        if run.inside or not run.roles.starts or look_up(run.name):
            return run
        at = run.roles.starts[-1] + 1
        if at >= len(run.words) or not look_up(run.words[at]):
            return run
        inner = Run(run.words[at:], run.cwd)
        inner.is_cwd_guessed, inner.is_elsewhere = run.is_cwd_guessed, run.is_elsewhere
        inner.loop, inner.shell = run.loop, run.shell
        self._places[inner] = self._places.get(run, len(self._runs))
        return inner

    def check_is_here(self, run: Run) -> None:
        """Raise Unknown unless the command surely runs on this machine, in a folder that is known."""
        if self.line and self.line.failure:
            raise Unknown("the line could not be read")
        if run.inside:
            raise Unknown(f"it is given to {run.inside.name}, which may run it anywhere")
        if run.is_elsewhere:
            raise Unknown("it runs on another machine, or in a container")
        earlier = self.earlier(run)
        changes = [one for one in earlier if one.tool in ("cd", "pushd") and one.cwd == run.cwd]
        if run.is_cwd_guessed or (changes and all(_may_be_passed_by(change, run) for change in changes)):
            raise Unknown("the line does not say for sure which folder it runs in")
        if not system.is_folder(run.cwd) and not self.is_scratch(run.cwd, run):
            raise Unknown(f"there is no folder {run.cwd}")
        if run.tool == "git" and any(
            word.startswith(_REDIRECT_GIT) for one in [*earlier, run] for word in one.assignments()
        ):
            raise Unknown("a variable sends git to another repository")

    def path_of(self, word: str, run: Run) -> str:
        path = resolve(word, run.cwd)
        self.check_is_spelt_out(path)
        return path

    def check_is_spelt_out(self, word: str) -> None:
        """Raise Unknown if a word or a path holds a variable, or the output of a command."""
        if ("$" in word or "`" in word) and not system.exists(word):
            value = word[max(word.find("$"), 0) :].partition("/")[0]
            raise Unknown(f"the line does not give the value of {value[:_LONGEST_QUOTE]}")

    def check_unchanged(self, run: Run, paths: list[str], is_harmless: Callable[[Run], bool] | None = None) -> None:
        """Raise Unknown if an earlier command may change these files or folders, unless the caller knows better."""
        for earlier in self.earlier(run):
            if is_harmless and is_harmless(earlier):
                continue
            written = [file.path for file in self.files_of(earlier) if file.action == WRITES]
            if not is_predictable(earlier) or any(_may_be_among(path, paths) for path in written):
                raise changed_by(earlier)

    def scratch_before(self, run: Run) -> Scratch:
        """Return what the line has made by the time that this command runs."""
        self.check_time_left()
        return self._scratch_at(self._places.get(run.inside or run, len(self._runs)))

    def is_scratch(self, path: str, run: Run | None) -> bool:
        return run is not None and self.scratch_before(run).holds(path)

    def is_made_again(self, path: str) -> bool:
        """The line clears this place in order to make it anew."""
        return self._scratch_at(len(self._runs)).holds(path)

    def _scratch_at(self, place: int) -> Scratch:
        if place < self._scratch_place:
            self._scratch, self._scratch_place = Scratch(), 0
        for earlier in self._runs[self._scratch_place : place]:
            self._scratch.add(earlier, self.files_of(earlier))
        self._scratch_place = place
        return self._scratch


def changed_by(earlier: Run) -> Unknown:
    name = f"{earlier.name} {earlier.subcommand}".strip() or "a redirect"
    return Unknown(f"`{name[:_LONGEST_QUOTE]}` comes first, and may change what is there. Run them one at a time")


def is_predictable(run: Run) -> bool:
    """It changes no file but those that the line shows it to write. A script's commands are judged themselves."""
    roles = run.roles
    if not roles.starts or ("script" in roles.of and roles.known):
        return True
    runs_more = "any" in roles.of[roles.last.start :] or (roles.last.has("unless") and run.tool != "find")
    return roles.last.has("predictable") and not runs_more


def _may_be_among(written: str, paths: list[str]) -> bool:
    """A path with a pattern in it stands for the folder above that, and one with a variable for any place."""
    if "$" in written:
        return True
    folder = system.real(folder_before_pattern(written))
    return any(overlap(folder, system.real(path)) for path in paths)


def folder_before_pattern(path: str) -> str:
    """Return the path itself, or if it has a wildcard, the deepest folder that holds all that it may stand for."""
    while any(sign in path for sign in ("*", "?", SOME)):
        path = system.parent(path) or "/"
    return path


def _may_be_passed_by(change: Run, run: Run) -> bool:
    """The shell may come to the command without this `cd` having moved it."""
    is_in_branch = run.status_counts and not change.status_counts
    return is_in_branch or change.before == "||" or change.then in ("|", "&")
