"""Tell what a tool can make again from what a person made. It is asked only of paths that git does not track."""

from jit_context import system

# Folders with these names are output wherever they are.
_FOLDERS = frozenset(
    ".angular .astro .cache .dart_tool .discovery .docusaurus .eggs .expo .gradle .hypothesis .mypy_cache .next "  # noqa: SIM905
    ".nox .nuxt .nyc_output .output .parcel-cache .pnpm-store .pytest_cache .ruff_cache .svelte-kit .terraform .tox "
    ".turbo .venv .vite DerivedData __pycache__ _build bower_components htmlcov node_modules "
    "playwright-report storybook-static test-results".split()
)
# These are output unless they lie among sources, as `src/build/` does.
_USUAL_FOLDERS = frozenset(["build", "coverage", "dist", "out", "target"])
_SOURCE_FOLDERS = frozenset(["src", "lib", "app", "pkg", "internal", "cmd", "scripts"])
# Folders with these names may hold sources too, so they are output only where git ignores them.
_IGNORED_FOLDERS = frozenset(
    "Pods _site bin cache deps gen generated lib log logs obj site temp tmp vendor".split()  # noqa: SIM905
)
_FILES = frozenset([".DS_Store", ".coverage", ".eslintcache", "00-index.tsv", "Thumbs.db", "coverage.out"])
_ENDINGS = (".a", ".class", ".dll", ".dylib", ".egg-info", ".exe", ".log", ".o", ".pyc", ".so", ".tsbuildinfo")
_MARKERS = ("CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt")  # files that a tool leaves in a folder of its own
_PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_build_output(path: str, top: str, is_ignored: bool) -> bool:
    """Only the names below `top` count, since a project may itself lie in a folder named `build`."""
    names = (system.relative(path, top) or "").split("/")
    if not _USUAL_FOLDERS.isdisjoint(names) and (is_ignored or _SOURCE_FOLDERS.isdisjoint(names[:1])):
        return True
    if not _FOLDERS.isdisjoint(names) or (is_ignored and not _IGNORED_FOLDERS.isdisjoint(names)):
        return True
    if names[-1] in _FILES or names[-1].endswith(_ENDINGS):
        return True
    if system.is_folder(path):
        return any(system.exists(f"{path}/{marker}") for marker in _MARKERS)
    try:
        return system.read(path, 4) in _PROGRAM_STARTS
    except (OSError, ValueError):
        return False
