"""Files such as `.cursorignore`, which keep one agent away from paths, and are written like `.gitignore`."""

import re

from jit_context.compiler.patterns import compile_globs
from jit_context.compiler.problems import Broken, shorten
from jit_context.sources.batch import Batch
from jit_context.sources.importers.locations import RuleFile
from jit_context.sources.project import as_glob, as_our_glob

# These are listed to save context, not to protect them. Builds, installs and clean-ups go on changing them.
_BUILD_OUTPUT = re.compile(
    r"(\*\*/|/)?(node_modules|dist|build|out|target|coverage|logs?|te?mp|\.?venv|__pycache__|\.next|\.nuxt|\.\w*cache"
    r"|\*\.(log|tmp|pyc|o|class|map|min\.js|min\.css|lock)|\.git|[\w*.-]+(\.lockb?|-lock\.(json|yaml))|go\.sum)(/\*{0,2})?"
)


def convert(batch: Batch, rule_file: RuleFile, text: str) -> None:
    """Add one rule against reading the paths, and one against changing them."""
    globs = {}
    for number, line in enumerate(text.split("\n"), 1):
        pattern = line.strip()
        if pattern and not pattern.startswith("#"):
            try:
                globs[number] = pattern, _checked_glob(pattern, rule_file.folder)
            except Broken as fault:
                batch.note("left out", rule_file.file, f'Line {number}, "{shorten(pattern)}": {fault}')
    build_output = [pattern for pattern, _ in globs.values() if _BUILD_OUTPUT.fullmatch(pattern)]
    unread = [glob for _, glob in globs.values()]
    unchanged = [glob for pattern, glob in globs.values() if pattern not in build_output]
    if not _add_rule(batch, rule_file, "read", "Read|Grep", unread):
        batch.note("left alone", rule_file.file, "It lists no path.")
    _add_rule(batch, rule_file, "change", "Edit|Write", unchanged)
    if build_output:
        listed = shorten(", ".join(build_output), 120)
        batch.note("changed", rule_file.file, f"Build output may not be read, but may be changed or removed: {listed}")


def _checked_glob(pattern: str, folder: str) -> str:
    if pattern.startswith("!include "):
        raise Broken("Another file's patterns are not filled in. Copy them here.")
    if re.search(r"[^\\]\s+#", pattern):
        pattern = re.split(r"\s+#", pattern)[0]  # git would take the comment for a part of the name
    sign = "!" if pattern.startswith("!") else ""
    glob = as_our_glob(pattern.removeprefix("!"))
    if folder:
        glob = f"/{as_glob(folder)}" + (glob.lstrip("/") if "/" in glob.rstrip("/") else f"**/{glob}")
    compile_globs([glob])
    return sign + glob


def _add_rule(batch: Batch, rule_file: RuleFile, verb: str, tools: str, globs: list[str]) -> bool:
    """Return False if the globs only exclude, so that there is no rule to add."""
    if all(glob.startswith("!") for glob in globs):
        return False
    fields = {"title": f"Do not {verb} what {rule_file.file} lists", "tool": tools, "globs": globs}
    body = f"The project keeps agents away from this path, in `{rule_file.file}`. Ask the user if you need it."
    # With `scope: named`, a command on a whole folder is not refused for one listed file somewhere in it.
    batch.add("tools", f"{rule_file.name} {verb}", {**fields, "scope": "named", "mode": "block"}, body)
    return True
