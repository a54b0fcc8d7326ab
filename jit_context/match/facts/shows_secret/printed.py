"""The secrets that a tool or a command would print or send: from files, folders, variables or settings."""

import os

from jit_context import system
from jit_context.checkout import project_of, top_of
from jit_context.match.facts.inquiry import Inquiry, Unknown, folder_before_pattern, is_predictable
from jit_context.match.facts.shows_secret.reading import (
    ignored_by_git,
    labels_shown,
    secrets_files_in,
    text_on_disk,
)
from jit_context.model import tools
from jit_context.model.call import READS, WRITES, FileUse
from jit_context.secrets.files import VARIABLES, kind_of
from jit_context.secrets.search import find_secrets
from jit_context.secrets.values import names_secret
from jit_context.shell.expand import resolve
from jit_context.shell.listing import SOME
from jit_context.shell.run import INPUT, Run
from jit_context.shell.searches import Search
from jit_context.shell.shown import Outputs
from jit_context.shell.wildcards import Disk, fits, is_pattern

Labels = dict[str, list[str]]  # the names of secrets, by the file that holds them

_KEEP_LINES_WHOLE = ("cat", "tac", "sort", "uniq", "head", "tail")
_MODES_WITHOUT_TEXT = ("files_with_matches", "count")
_COMPOSE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_ENVIRONMENT = "the environment"
_AS_SETTINGS = "credentials"  # the name of a file in which a secret's name is proof enough
_AS_WORDS = str.maketrans(dict.fromkeys("|\\()[]^$*+?=:", " "))


def shown_by_tool(file: FileUse | None, inquiry: Inquiry) -> Labels:
    call = inquiry.call
    if file is None:
        if call.is_shell:
            raise Unknown("the line could not be read")
        return {"the call": [found.label for text in call.texts for found in find_secrets(text)]}
    if tools.GREP not in call.names:
        return {file.path: labels_shown(file.path, text_on_disk(file.path), [])}
    arguments = dict(call.arguments)
    if arguments.get("output_mode") in _MODES_WITHOUT_TEXT:
        return {}
    search = Search.of_tool(arguments, [file.path])
    if system.is_folder(file.path):
        return _shown_of_folder(file.path, [search], inquiry)
    return {file.path: labels_shown(file.path, text_on_disk(file.path), [search])}


def _shown_of_folder(folder: str, searches: list[Search], inquiry: Inquiry) -> Labels:
    """Only secrets files are looked into. To search all the others would be to run the search twice."""
    labels = {}
    for path in secrets_files_in(folder):
        if searches[0].covers(path, folder) and os.access(path, os.R_OK) and not os.path.islink(path):
            prefix = f"./{system.relative(path, folder)}:"
            labels[path] = labels_shown(path, text_on_disk(path), searches, prefix)
    shown = [path for path, found in labels.items() if found]
    ignored = set() if searches[0].sees_ignored else ignored_by_git(shown, inquiry)
    return {path: labels[path] for path in shown if path not in ignored}


class Command:
    """One command of a line, with the searches that its output goes through."""

    def __init__(self, run: Run, inquiry: Inquiry) -> None:
        self._run = run
        self._inquiry = inquiry
        self._outputs = Outputs(inquiry.line.runs if inquiry.line else [run])
        pipeline = self._outputs.pipeline(run)
        self._variables = self._outputs.variables_shown(run)
        self._searches = _searches_in(pipeline if self._variables is None else pipeline[1:])

    def shown(self) -> Labels:
        run = self._run
        if self._variables is not None:
            return self._shown_of_variables(self._variables)
        if run.subcommand == "compose config":
            return self._shown_by_compose()
        if run.tool == "claude" and run.subcommand == "mcp get":
            return self._shown_of_mcp_server()
        if run.roles.last.has("searches"):
            return self._shown_by_search() if self._outputs.lets_out(run, ".env") else {}
        labels = {"the command": [found.label for found in find_secrets(str(run))]}
        inner = self._inquiry.unwrapped(run)
        is_known = is_predictable(inner) and inner.subcommand != "push"
        has_known_input = run.fed_by or any(file.action == READS for file in self._inquiry.files_of(run))
        if not (is_known or has_known_input or labels["the command"] or run.roles.having("copy")):
            raise Unknown(f"jit does not know what `{run.name}` prints or sends")
        for file in self._inquiry.files_of(run):
            if file.action == READS and not (_is_download(run) and not kind_of(file.path)):
                labels |= self.shown_of_file(file.path)
        for source in run.fed_by.get(INPUT, []) if run.roles.last.has("remote") else []:
            labels |= Command(source, self._inquiry).shown()  # as in `tar c . | ssh`
        return labels

    def shown_of_file(self, path: str) -> Labels:
        run, inquiry = self._run, self._inquiry
        inquiry.check_is_here(run)
        inquiry.check_is_spelt_out(path)
        if _is_download(run) or SOME in path or path.startswith("/proc/"):
            raise Unknown("the file is not here to look into")
        if is_pattern(path) and not system.exists(path):
            return self._shown_of_pattern(path)
        if system.is_folder(path):
            return self._shown_of_folder(path)
        if self._stays_guarded(path):
            return {}
        text = self._text_of(path)
        if run.tool == "jq":
            text = _picked_by_jq(run, text)
        if "revision" in run.roles.of and top_of(path):
            text += inquiry.git(top_of(path), "log", "--all", "--patch", "--format=", "--max-count=50", "--", path)
        return {path: labels_shown(path, text, self._searches)}

    def _stays_guarded(self, path: str) -> bool:
        """`cp` makes another `.env` file beside this one, or in the same place in another worktree."""
        run = self._run
        operands = [resolve(run.words[at], run.cwd) for at in run.roles.having("copy")]
        if run.tool != "cp" or len(operands) != 2 or operands[0] != path or "into" in run.roles.of:
            return False
        copy = f"{operands[1]}/{path.rpartition('/')[2]}" if system.is_folder(operands[1]) else operands[1]
        is_guarded = f"{copy.rpartition('/')[2]}.".startswith(".env.") and kind_of(copy) == VARIABLES
        return is_guarded and project_of(system.parent(copy)) == project_of(system.parent(path))

    def _text_of(self, path: str) -> str:
        """Give the file's text, with what the line writes into it first."""
        inquiry = self._inquiry
        earlier_files = [file for one in inquiry.earlier(self._run) for file in inquiry.files_of(one)]
        known = {file.run: file.content for file in earlier_files if file.path == path and file.content is not None}
        inquiry.check_unchanged(self._run, [path], is_harmless=lambda earlier: earlier in known)
        return "\n".join([text_on_disk(path), *known.values()])

    def _shown_of_pattern(self, pattern: str) -> Labels:
        """The files that fit a narrow pattern are among the call's own files. Those of a broad one are sought here."""
        if "**" not in pattern:
            return {}
        folder = folder_before_pattern(pattern)
        if system.relative(folder, top_of(self._inquiry.cwd) or self._inquiry.cwd) is None:
            raise Unknown("it looks for files outside the project")
        fitting = [path for path in secrets_files_in(folder) if fits(pattern.replace("**/", "*"), path)]
        return {path: labels_shown(path, text_on_disk(path), self._searches) for path in fitting}

    def _shown_of_folder(self, folder: str) -> Labels:
        run = self._run
        if run.roles.last.has("searches"):
            return _shown_of_folder(folder, self._searches, self._inquiry) if self._searches[0].enters_folders else {}
        return _shown_of_folder(folder, [_everything_copied_by(run)], self._inquiry)

    def _shown_by_search(self) -> Labels:
        """Searching is what agents do most, so a place that is not known counts only if a secret is sought there."""
        search = self._searches[0]
        labels: Labels = {}
        for place in _expanded(search.places, self._inquiry.cwd):
            try:
                if self._run.is_elsewhere or self._run.is_cwd_guessed:
                    self._inquiry.check_is_here(self._run)
                self._inquiry.check_is_spelt_out(place)
                if system.is_folder(place):
                    labels |= self._shown_of_folder(place)
                elif "**" in place:
                    labels |= self._shown_of_pattern(place)
                elif kind_of(place):
                    labels |= self.shown_of_file(place)
            except Unknown:
                if _seeks_secret(search):
                    raise
        return labels

    def _shown_of_variables(self, names: list[str]) -> Labels:
        """The hook has the agent's environment, but for what the line adds by loading a file."""
        run = self._run
        is_listing = any(not name or name.startswith("*") for name in names)
        if run.is_elsewhere:
            if is_listing or any(map(names_secret, names)):
                self._inquiry.check_is_here(run)
            return {}
        texts = {_ENVIRONMENT: "".join(f"{name}={value}\n" for name, value in os.environ.items())}
        for earlier in self._inquiry.earlier(run):
            loaded = [file.path for file in self._inquiry.files_of(earlier) if file.action != WRITES]
            texts |= {path: text_on_disk(path) for path in loaded if kind_of(path)}
        named = Search([rf"^(export )?{name}=" for name in names])
        searches = self._searches if is_listing else [named]
        return {
            place: labels_shown(_AS_SETTINGS if place == _ENVIRONMENT else place, text, searches)
            for place, text in texts.items()
        }

    def _shown_by_compose(self) -> Labels:
        """It prints the services with their variables filled in, from the secrets files beside them."""
        run, inquiry = self._run, self._inquiry
        inquiry.check_is_here(run)
        values = run.roles.last.values
        given = [inquiry.path_of(word, run) for word in values.get("--file", [])]
        compose_files = given or [f"{run.cwd}/{name}" for name in _COMPOSE_FILES]
        services = "\n".join(map(text_on_disk, compose_files))
        folder = system.parent(compose_files[0])
        paths = [path for path in secrets_files_in(folder) if system.relative(path, folder) in services.split()]
        paths += [inquiry.path_of(word, run) for word in values.get("--env-file", [])] or [f"{folder}/.env"]
        return {path: labels_shown(path, text_on_disk(path), []) for path in [*compose_files, *paths]}

    def _shown_of_mcp_server(self) -> Labels:
        run = self._run
        self._inquiry.check_is_here(run)
        labels = {}
        user_folder = system.getenv("CLAUDE_CONFIG_DIR") or system.home()
        for path in (f"{top_of(run.cwd) or run.cwd}/.mcp.json", f"{user_folder}/.claude.json"):
            try:
                settings = system.from_json(system.read_text(system.real(path)) or "{}")
            except ValueError as error:
                raise Unknown(f"{path} cannot be read") from error
            servers = [server for name in run.operands for server in _values_under(name, settings)]
            labels[path] = labels_shown(path, system.to_json(servers), [])
        return labels


def _searches_in(pipeline: list[Run]) -> list[Search]:
    """Give the searches that get a file's lines as they are. What any other program does with them is not known."""
    searches: list[Search] = []
    for run in pipeline:
        if run.roles.last.has("searches"):
            search = Search.of_command(run)
            if searches and (search.context or search.places):
                break
            searches.append(search)
        elif run.tool not in _KEEP_LINES_WHOLE:
            break
    return searches


def _expanded(places: list[str], cwd: str) -> list[str]:
    """Do as the shell does with `*`. A pattern with `**` stands for what `find` lists, and is kept."""
    disk = Disk(cwd)
    paths = []
    for place in places:
        is_for_shell = is_pattern(place) and "**" not in place and "$" not in place
        paths += disk.fitting(place, False, []) if is_for_shell else [place]
    return paths


def _seeks_secret(search: Search) -> bool:
    """It looks for a variable such as `STRIPE_KEY`, in files of any kind."""
    words = [word for source in search.regexes for word in source.translate(_AS_WORDS).split()]
    return any(word.isupper() and names_secret(word) for word in words) and not search.wanted


def _is_download(run: Run) -> bool:
    """It copies from another machine, as `scp web1:app/.env .` does."""
    sources = [run.words[at] for at in run.roles.having("copy")][:-1]
    return any(":" in source.partition("/")[0] and not system.is_absolute(source) for source in sources)


def _everything_copied_by(run: Run) -> Search:
    """A copy of a folder is like a search for every line, which leaves out the same files."""
    values = run.roles.last.values
    search = Search([])
    excluded = [*values.get("--exclude", []), *run.left_out]
    for word in values.get("--exclude-from", []):
        excluded += text_on_disk(resolve(word, run.cwd)).splitlines()
    search.unwanted = [pattern.strip().strip("/").removeprefix("**/").removesuffix("/*") for pattern in excluded]
    search.sees_ignored = not any(".gitignore" in rule for rule in values.get("--filter", []))
    return search


def _picked_by_jq(run: Run, text: str) -> str:
    """Follow a plain path such as `.permissions.allow`, or `keys`. Any other program may print all of the text."""
    program = "".join(run.roles.value(at) for at in run.roles.having("text")).replace(" ", "")
    if program == "keys" or program.endswith(("|keys", "|length")):
        return ""
    names = program.removesuffix("[]").split(".")[1:]
    if not program.startswith(".") or not all(name.isidentifier() for name in names):
        return text
    try:
        return system.to_json([{names[-1]: value} for value in _values_under(names[-1], system.from_json(text))])
    except ValueError:
        return text


def _values_under(key: str, value: object) -> list[object]:
    """Find the values of a key at any depth of a JSON value."""
    if isinstance(value, list):
        return [found for item in value for found in _values_under(key, item)]
    if isinstance(value, dict):
        return ([value[key]] if key in value else []) + _values_under(key, list(value.values()))
    return []
