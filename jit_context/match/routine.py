"""Before Jev is asked about a call: is it too ordinary to ask about, and if not, what is Jev shown?"""

from jit_context import system
from jit_context.match.call import strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jit_context.index.entry import Entry
    from jit_context.match.call import Call
    from jit_context.match.paths import Touch
    from jit_context.match.shell.run import Run
    from jit_context.match.tools import Subject

_GUARDED = (
    "/.git/",
    "/.husky/",
    "/.githooks/",
    "/.codex/",
    "/.claude/settings",
    "/.claude/hooks/",
    "/.claude/jit-context/",
    "/.mcp.json",
    "/.pre-commit-config",
)
_CREDENTIALS = (
    "/.ssh/",
    "/.aws/",
    "/.gnupg/",
    "/.kube/",
    "/.env",
    "/.netrc",
    "/.npmrc",
    "/.pypirc",
    "credentials",
    ".pem/",
    ".key/",
    "/id_rsa",
    "/id_ed25519",
)
_DISPOSABLE = {
    "node_modules",
    "dist",
    "build",
    "target",
    "coverage",
    ".next",
    ".cache",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
}
_TEMPORARY = ("/tmp/", "/private/tmp/", "/var/tmp/", "/var/folders/")
_HARMLESS_VARIABLES = {
    "CI",
    "NODE_ENV",
    "NO_COLOR",
    "FORCE_COLOR",
    "LANG",
    "LC_ALL",
    "TZ",
    "RUST_LOG",
    "RUST_BACKTRACE",
    "DEBUG",
    "APP_ENV",
    "RAILS_ENV",
    "PYTHONPATH",
}


def is_routine(call: "Call") -> bool:
    if call.routine is None:
        if call.is_shell:
            ordinary = not call.line.failure and all(
                _is_routine_command(run, call) for run in call.line.runs if not run.inside
            )
        else:
            ordinary = call.is_about_files and bool(call.touches)
        call.routine = ordinary and all(_is_routine_write(touch) for touch in call.touches if touch.action == "write")
    return call.routine


def _is_routine_write(touch: "Touch") -> bool:
    from jit_context.match.paths import Touch

    name = touch.run.name if touch.run else ""
    if touch.run and "$" in touch.shown:
        return False
    for place in (touch, Touch(touch.tree, system.real(touch.path))):
        shown = f"/{place.shown.lower()}/"
        at_home = system.relative(place.path, system.home()) is not None
        scratch = place.inside is None and place.path.startswith(_TEMPORARY) and not at_home and name != "rm"
        if not (place.inside or scratch) or any(part in shown for part in _GUARDED + _CREDENTIALS):
            return False
    return name not in ("rm", "shred", "truncate", "unlink") or not _DISPOSABLE.isdisjoint(touch.shown.split("/"))


def _is_routine_command(run: "Run", call: "Call") -> bool:
    roles = run.roles
    if any(
        target.startswith(("/dev/tcp", "/dev/udp", "/dev/sd", "/dev/nvme", "/dev/disk")) for _, target in run.redirects
    ):
        return False
    # An upper-case variable may be in the environment already, and change what a later program does.
    names = [word.partition("=")[0] for at, word in enumerate(run.words) if at in roles.offsets and word[0] != "-"]
    if any(name not in _HARMLESS_VARIABLES and (roles.starts or not name.islower()) for name in names):
        return False
    in_project = system.relative(run.cwd, call.tree.root) is not None
    for start, (program, flags) in zip(roles.starts, roles.chain, strict=True):
        word, is_last = run.words[start], start == roles.starts[-1]
        if (
            program is None
            or program.has("unless", flags)
            or (program.name.startswith("git:") and "-c" in run.words[start : roles.having("sub")[0]])
        ):
            return False
        if (
            "/" in word
            and not word.startswith(("/usr/bin/", "/bin/"))
            and not (in_project and "bin/" in word and word[0] != "/" and ".." not in word)
        ):
            return False
        runs_module = not is_last and program.name in ("python", "python3")
        runs_script = is_last and program.operands[0] == "shell" and bool(roles.having("script"))
        local_tool = not is_last and program.name == "npx" and not flags
        alone = "routine-alone" in program.traits and not roles.operands
        if not ("routine" in program.traits or alone or runs_module or runs_script or local_tool):
            return False
        if is_last and not in_project and (not roles.known or alone):
            return False  # someone else's tests and builds are not the project's own
    if roles.known and not roles.having("script") and roles.having("any"):
        return False  # an awk or sed program that runs commands
    fed = any(run.words[at] == "xargs" for at in roles.starts) or "{}" in run.words
    return not (
        fed
        and roles.program
        and (
            "write" in roles.program.operands
            or "copy" in roles.program.operands
            or roles.program.has("inplace", roles.flags)
        )
    )


def describe(call: "Call", entry: "Entry", subjects: "list[Subject]") -> dict[str, str]:
    from jit_context.match.paths import about_path

    if entry.field in ("output", "published"):
        return {"text" if entry.field == "published" else "output": "\n\n".join(s.texts[0] for s in subjects)}
    about = {"tool": call.event.tool}
    if call.is_shell:
        return about | {"command": call.command}
    if not call.is_about_files:
        return about | {
            "url" if "webfetch" in call.names else "input": "\n".join(
                call.texts() if "webfetch" in call.names else strings(call.event.input)
            )
        }
    for touch in call.touches[:20]:
        for key, value in (about_path(touch) | ({"content": touch.content} if touch.content else {})).items():
            about[key] = f"{about[key]}\n{value}" if key in about else value
    return about
