"""Calls too ordinary to ask Jev about. Clearing one is not approving it: every other rule still applies."""

from jit_context import system
from jit_context.match.context import Context
from jit_context.match.touch import Touch
from jit_context.shell.run import Run

_SETTINGS = "/.git/ /.husky/ /.githooks/ /.pre-commit /.claude/ /jit-context/ /.mcp.json"
_CREDENTIALS = "/.ssh/ /.aws/ /.gnupg/ /.kube/ /.env /.netrc /.npmrc /.pypirc credentials .pem/ .key/ /id_rsa /id_ed"
_DISPOSABLE = "node_modules dist build target coverage .next .cache __pycache__ .pytest_cache .mypy_cache .ruff_cache"
_HARMLESS_VARIABLES = "CI NODE_ENV APP_ENV RAILS_ENV NO_COLOR FORCE_COLOR LANG LC_ALL TZ DEBUG RUST_LOG RUST_BACKTRACE"
_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/")
_DEVICES = ("/dev/tcp", "/dev/udp", "/dev/sd", "/dev/nvme", "/dev/disk")
_ROUTINE_TASKS = ("test", "build", "lint", "check", "fmt")
_REMOVERS = ("rm", "shred", "truncate", "unlink")


def is_routine(context: Context) -> bool:
    call = context.call
    if call.is_routine is None:
        if call.is_shell:
            runs = [run for run in call.line.runs if not run.inside]
            ordinary = not call.line.failure and all(_is_routine_command(run, context.tree.project) for run in runs)
        else:
            ordinary = call.is_file_tool and bool(call.files)
        call.is_routine = ordinary and all(map(_is_routine_touch, context.touches))
    return call.is_routine


def _is_routine_touch(touch: Touch) -> bool:
    run = touch.run
    may_write = run and not run.inside and not run.roles.known and not touch.action  # a formatter, say
    if touch.action != "write" and not may_write:
        is_copied = run and run.name in ("cp", "install", "ln")
        return not (is_copied and any(part in f"/{touch.shown.lower()}/" for part in _CREDENTIALS.split()))
    removes = bool(run and run.name in _REMOVERS)
    for place in (touch, touch.resolved()):
        at_home = system.relative(place.path, touch.home) is not None
        is_scratch = place.inside is None and place.path.startswith(_TEMPORARY) and not at_home
        is_scratch &= not (removes or (run and run.name == "mv"))  # which takes it out of the project
        if not (place.inside or is_scratch or (may_write and place.inside == "")):
            return False
        if any(part in f"/{place.shown.lower()}/" for part in f"{_SETTINGS} {_CREDENTIALS}".split()):
            return False
        if _is_in_settings_folder(place.inside or ""):
            return False
    is_disposable = not set(_DISPOSABLE.split()).isdisjoint(touch.shown.split("/"))
    return not (run and "$" in touch.shown) and (is_disposable or not removes)


def _is_in_settings_folder(inside: str) -> bool:
    """Hosts and CI keep their settings in hidden folders at the top of a project."""
    top, slash, _ = inside.partition("/")
    return bool(slash) and top.startswith(".") and top not in (".venv", *_DISPOSABLE.split())


def _is_routine_command(run: Run, root: str) -> bool:
    roles, words = run.roles, run.words
    targets = [words[at] for at in roles.having("write", "move") if run.name != "tee"]
    if any(to.startswith(_DEVICES) for _, to in run.redirects) or any(to.startswith("/dev/") for to in targets):
        return False
    # An upper-case variable may be in the environment already, and change what a later program does.
    names = {words[at].partition("=")[0] for at in roles.offsets if words[at][0] != "-"}
    if any(roles.starts or not name.islower() for name in names - set(_HARMLESS_VARIABLES.split())):
        return False
    if roles.known and roles.having("any") and not roles.having("script"):
        return False  # an awk or sed program that runs commands
    if roles.program and ("xargs" in words or run.has_listed_files):
        changes_files = not {"write", "copy", "move"}.isdisjoint(roles.program.operands)
        if changes_files or roles.program.has("inplace", roles.flags):
            return False
    in_project = system.relative(run.cwd, root) is not None
    return all(_is_routine_program(run, number, in_project) for number in range(len(roles.starts)))


def _is_routine_program(run: Run, number: int, in_project: bool) -> bool:
    """One of the command's wrappers, or its program."""
    roles = run.roles
    invocation = roles.chain[number]
    start, word, program, flags = invocation.start, invocation.word, invocation.program, invocation.flags
    if program is None or program.has("unless", flags):
        return False
    if invocation.name == "git" and "-c" in run.words[start : next(iter(roles.having("sub")), None)]:
        return False  # a setting can name a program to run
    is_project_tool = in_project and "bin/" in word and word[0] != "/" and ".." not in word
    if "/" in word and not (is_project_tool or word.startswith(("/usr/bin/", "/bin/"))):
        return False
    if start != roles.starts[-1]:
        return program.has("routine", flags) or invocation.name == "python" or (invocation.name == "npx" and not flags)
    if program.operands[0] == "shell":
        return bool(roles.having("script"))  # whose commands are judged themselves
    if invocation.trait("routine") == ["alone"]:
        return in_project and not roles.operands
    if invocation.trait("routine") == ["tasks"]:
        return in_project and all(run.words[at] in _ROUTINE_TASKS for at in roles.operands)
    return program.has("routine", flags) and (in_project or roles.known)  # not someone else's tests and builds
