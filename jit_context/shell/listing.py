"""What `find` and other listers print, as paths and patterns, for the commands that are given those files."""

from jit_context import system
from jit_context.hints import Callable
from jit_context.shell.run import Run

SOME = "{}"  # stands for files of a folder that only running the lister would tell
_EVERYTHING = "**/*"
_KEEP_ALL_LINES = ("sort", "uniq", "tac", "cat", "tee", "tr", "xargs")
_NAME_TESTS = ("-name", "-iname")
_PATH_TESTS = ("-path", "-ipath", "-wholename")
_NOT_TESTS = (
    *("-maxdepth", "-mindepth", "-depth", "-xdev", "-mount", "-follow", "-L", "-H", "-P", "-type", "-not", "-o", "-or"),
    *("-a", "-and", "-print", "-print0", "-printf", "-prune", "-delete", "-exec", "-execdir", "-ok", "-okdir"),
)


class Listing:
    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self.left_out: list[str] = []  # patterns, each for a name or for a run of folders and a name
        self.search: Run | None = None  # the `grep -l` that lists them


def listed_by(sources: list[Run]) -> Listing | None:
    """Return what the last lister of a pipeline prints, less what later commands filter out."""
    filters: list[Run] = []
    for run in reversed(sources):
        listing = _listing_of(run)
        if listing is None:
            filters.append(run)
            continue
        for later in filters:
            if later.tool in ("grep", "rg") and "--invert-match" in later.roles.flags:
                texts = [later.roles.value(at) for at in later.roles.having("text")]
                names = [name.replace("\\", "").strip("^$./()") for text in texts for name in text.split("|")]
                listing.left_out += [f"*{name}*" for name in names]
            elif later.tool not in _KEEP_ALL_LINES:
                listing.paths = [_some_of(path) for path in listing.paths]
                listing.search = None
        return listing
    return None


def with_input_as_arguments(run: Run, text: str | None, sources: list[Run], spend: Callable[[int], None]) -> Run:
    """Return the command that `xargs` makes of its words and its input, or `run` itself if it has no `xargs`."""
    feeder = next((one for one in run.roles.chain[:-1] if one.name in ("xargs", "parallel")), None)
    if feeder is None:
        return run
    listing = Listing(text.split()) if text else listed_by(sources) or Listing([SOME])
    given = feeder.values.get("-I") or feeder.values.get("-J") or [SOME]
    words = run.words[: feeder.end] + _filled(run.words[feeder.end :], given[0], listing.paths, spend)
    fed = Run(words, run.cwd)
    fed.has_listed_files = not text
    fed.left_out = listing.left_out
    return fed


def started_by_finder(run: Run, spend: Callable[[int], None]) -> list[tuple[list[str], list[str]]]:
    """Return the words of each `-exec`, and the patterns of the paths that are left out."""
    listing = listed_by([run])
    assert listing
    commands = []
    for start, end in run.roles.inner:
        words = run.words[start:end]
        is_given_files = run.tool == "fd" or any(SOME in word for word in words)
        commands.append((_filled(words, SOME, listing.paths, spend) if is_given_files else words, listing.left_out))
    return commands


def _filled(words: list[str], placeholder: str, items: list[str], spend: Callable[[int], None]) -> list[str]:
    """Put the items in place of the placeholder, or else at the end."""
    spend(sum(map(len, items)) * (1 + sum(word.count(placeholder) for word in words)))
    if not any(placeholder in word for word in words):
        return words + items
    filled = []
    for word in words:
        if placeholder not in word:
            filled.append(word)
        elif " " in word:  # a script
            filled.append(word.replace(placeholder, " ".join(items)))
        else:
            spend(len(word) * len(items))
            filled += [word.replace(placeholder, item) for item in items]
    return filled


def _listing_of(run: Run) -> Listing | None:
    roles = run.roles
    path = roles.program.path if roles.program else []
    files = [run.words[at] for at in roles.operands if roles.of[at] not in ("text", "value")]
    if run.tool == "find":
        return _found(run)
    if run.tool == "fd":
        return _found_by_fd(run, files or ["."])
    if path[1:2] == ["get"] and len(path) == 3 and roles.last.values.get("--output") == ["name"]:
        return Listing([f"{path[2]}/{SOME}"])  # `kubectl get pvc -o name`
    if run.tool == "ls":
        lists_folders = "-d" not in roles.flags
        return Listing([f"{file}/*" if lists_folders and _is_folder(file, run) else file for file in files] or ["*"])
    if path == ["git", "ls-files"] and roles.flags <= {"-z"}:
        return Listing([_tracked(file, run) for file in files] or [_EVERYTHING])
    if run.tool == "rg" and "--files" in roles.flags:
        globs = [glob for glob in roles.last.values.get("--glob", ["*"]) if not glob.startswith("!")]
        return Listing([f"{folder}/**/{glob}" for folder in files or ["."] for glob in globs])
    if "--files-with-matches" in roles.flags and roles.last.has("searches"):
        listing = _some_in([run.words[at] for at in roles.having("read")] or ["."], run)
        listing.search = run
        return listing
    if "--name-only" in roles.flags or path == ["git", "ls-files"]:
        return _some_in(files or ["."], run)
    return None


def _some_in(places: list[str], run: Run) -> Listing:
    return Listing([f"{place}/{SOME}" if _is_folder(place, run) else _some_of(place) for place in places])


def _is_folder(word: str, run: Run) -> bool:
    return system.is_folder(system.absolute(word or ".", run.cwd))


def _tracked(pathspec: str, run: Run) -> str:
    if _is_folder(pathspec, run):
        return f"{pathspec}/{_EVERYTHING}"
    return f"**/{pathspec}" if pathspec.startswith("*") else pathspec


def _some_of(pattern: str) -> str:
    """Stand for only some of what fits: keep the folder before the first star, and the last name if it tells."""
    if "*" not in pattern:
        return pattern
    folder = pattern.partition("*")[0].rpartition("/")[0] or "."
    name = pattern.rstrip("/").rpartition("/")[2]
    return f"{folder}/{SOME}/{name.replace('*', SOME)}" if name.strip("*") else f"{folder}/{SOME}"


def _found(run: Run) -> Listing:
    roles, words = run.roles, run.words
    roots = [words[at] for at in roles.operands if words[at] not in ("!", "(", ")")] or ["."]
    depth = "" if roles.last.values.get("-maxdepth") == ["1"] else "**/"
    names: list[str] = []
    paths: list[str] = []
    left_out: list[str] = []
    in_negated_group = False
    for at in range(roles.last.start + 1, len(words) - 1):
        word, following = words[at], words[at + 1]
        is_negated = in_negated_group or words[at - 1] in ("!", "-not")
        if word in ("(", ")"):
            in_negated_group = is_negated and word == "("
        elif word == "-prune" and following in ("-o", "-or"):
            left_out += names + paths
            names, paths = [], []
        elif roles.of[at] == "flag" and word in _NAME_TESTS + _PATH_TESTS:
            tested = left_out if is_negated else names if word in _NAME_TESTS else paths
            tested.append(following)
    patterns = [f"*{path}" if path.startswith("*/") else path for path in paths]
    if not patterns:
        patterns = [f"{root.rstrip('/')}/{depth}{name}" for root in roots for name in names or ["*"]]
    has_other_tests = any(flag not in _NOT_TESTS + _NAME_TESTS + _PATH_TESTS for flag in roles.flags)
    if (has_other_tests or roles.last.values.get("-type") == ["l"]) and not names:
        patterns = [_some_of(pattern) for pattern in patterns]
    listing = Listing(patterns)
    listing.left_out = left_out
    return listing


def _found_by_fd(run: Run, roots: list[str]) -> Listing:
    invocation = run.roles.last
    wanted = run.words[invocation.operands[0]] if invocation.operands else "."
    name = "*" if wanted in ("", ".") else wanted if "-g" in invocation.flags else f"*{wanted.strip('^$')}*"
    name = name.replace("\\", "")
    names = [f"{name}.{extension}" for extension in invocation.values.get("--extension", [])] or [name]
    listing = Listing([f"{root.rstrip('/')}/**/{one}" for root in roots for one in names])
    listing.left_out = invocation.values.get("-E", [])
    return listing
