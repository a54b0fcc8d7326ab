"""The files that are there to hold secrets: which they are, where a project has them, and what is secret in them."""

import marshal
import os

from jit_context import system
from jit_context.checkout import DEPENDENCY_FOLDERS
from jit_context.model import limits
from jit_context.secrets.found import LIKELY, SURE, Found, joined
from jit_context.secrets.search import find_secrets
from jit_context.secrets.values import is_placeholder, looks_like_password, looks_random, names_public_value

# The kinds of secrets file.
VARIABLES = "variables"  # lines of NAME=value, where any value that looks random is a secret
SETTINGS = "settings"  # a tool's settings, with a secret here and there
KEY = "key"  # all of it is secret, unless it is only a certificate or a public key

_VARIABLES_NAMES = (".env", ".envrc", ".envrc.local", ".dev.vars", ".secrets", ".flaskenv")
_SETTINGS_NAMES = frozenset(
    ".bash_profile .bashrc .claude.json .git-credentials .mcp.json .my.cnf .npmrc .profile .pypirc .yarnrc.yml "  # noqa: SIM905
    ".zprofile .zshenv .zshrc credentials credentials.json credentials.toml local.settings.json "
    "settings.local.json".split()
)
_SETTINGS_ENDINGS = (".json", ".toml", ".yml", ".yaml")
_SETTINGS_PARTS = ("secrets.", "service-account", "service_account", "serviceaccount", "adminsdk", "client_secret")
_KEY_NAMES = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".netrc", "_netrc", ".pgpass", ".vault-token")
_KEY_ENDINGS = (".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore")
_TEMPLATE_PARTS = ("example", "sample", "template", ".dist", "defaults", "schema")
_NOT_SECRET_ENDINGS = (".ts", ".js", ".py", ".md", ".test", ".ci", ".pub")

# Other people's code and build output, whose keys are for tests.
_NOT_ENTERED = DEPENDENCY_FOLDERS | frozenset(
    ".cache .git .gradle .hypothesis .mypy_cache .next .pytest_cache .ruff_cache .terraform .tox __fixtures__ "  # noqa: SIM905
    "__pycache__ build dist fixtures jit-context target testdata venv worktrees".split()
)
_SHORTEST_RANDOM_VALUE = 16

Reach = tuple[int, int]  # how many levels of folders are entered, and how many folders in all
NEAR: Reach = (2, 150)  # as far as `apps/api`; this is looked at after every call
FAR: Reach = (12, 2000)

Listing = tuple[int, list[str], list[str]]  # when a folder last changed, its folders and its secrets files


def kind_of(path: str) -> str:
    """Go by the file's name alone. Give "" for any other file, and for a template such as `.env.example`."""
    name = path.rpartition("/")[2].lower()
    if name.endswith(_NOT_SECRET_ENDINGS):
        return ""
    if name in _VARIABLES_NAMES or name.startswith((".env.", ".env-", ".dev.vars.")) or name.endswith(".env"):
        kind = VARIABLES
    elif name.endswith(_KEY_ENDINGS) or name.startswith(_KEY_NAMES):
        kind = KEY
    elif name in _SETTINGS_NAMES or name.endswith(".tfvars") or _is_named_for_secrets(name):
        kind = SETTINGS
    else:
        return ""
    return "" if any(part in name for part in _TEMPLATE_PARTS) else kind


def _is_named_for_secrets(name: str) -> bool:
    return name.endswith(_SETTINGS_ENDINGS) and any(part in name for part in _SETTINGS_PARTS)


def text_of(data: bytes) -> str:
    """Secrets are ASCII, so in any encoding they are what is left without the zero bytes."""
    return data.replace(b"\0", b"").decode(errors="ignore").removeprefix("\ufeff")


def secrets_in(path: str, text: str) -> list[Found]:
    """Find the secrets in a file's text. Less proof is needed in a file that is there to hold them."""
    kind = kind_of(path)
    found = find_secrets(text, LIKELY if kind else SURE)
    if kind == VARIABLES:
        return joined(found + _random_values(text))
    if kind == KEY and not found and text.strip() and not _is_public(text):
        return [Found(0, len(text.rstrip()), "a key", LIKELY)]
    return found


def _is_public(text: str) -> bool:
    return ("-----BEGIN " in text or text.startswith("ssh-")) and "PRIVATE KEY" not in text


def _random_values(text: str) -> list[Found]:
    found = []
    line_start = 0
    for line in text.split("\n"):
        before, _, after = line.partition("=")
        name = before.strip("# \t").removeprefix("export ")
        value = after.partition(" #")[0].strip().strip("\"'")
        if name.isidentifier() and looks_random(value, _SHORTEST_RANDOM_VALUE) and not names_public_value(name):
            start = line_start + line.index(value, len(before))
            if not is_placeholder(value) and "PRIVATE KEY" not in value:
                found.append(Found(start, start + len(value), name, LIKELY))
        line_start += len(line) + 1
    return found


def secrets_files_under(top: str, reach: Reach, listings: dict[str, Listing] | None = None) -> list[str]:
    """Look through the folders nearest to `top` first.

    `listings` has what an earlier search saw, and is left with what this one saw. A folder that has not changed since
    is not listed again.
    """
    listings = {} if listings is None else listings
    earlier = dict(listings)
    listings.clear()
    paths = []
    most_levels, most_folders = reach
    folders = [top.rstrip("/")]
    deepest = folders[0].count("/") + most_levels
    for folder in folders:  # which grows as it is read
        try:
            changed = os.stat(folder or "/").st_mtime_ns
            listing = earlier.get(folder)
            if not listing or listing[0] != changed:
                listing = _list(folder, changed)
        except (OSError, ValueError):
            continue  # what cannot be listed cannot be searched by the agent either
        listings[folder] = listing
        _, inner_folders, files = listing
        if inner_folders and folder.count("/") < deepest:
            folders += inner_folders[: most_folders - len(folders)]
        paths += files
    return paths


def _list(folder: str, changed: int) -> Listing:
    folders, files = [], []
    with os.scandir(folder or "/") as items:
        for item in items:
            if not item.is_dir(follow_symlinks=False):
                if kind_of(item.name):
                    files.append(f"{folder}/{item.name}")
            elif item.name not in _NOT_ENTERED:
                folders.append(f"{folder}/{item.name}")
    return changed, sorted(folders), sorted(files)


def secrets_files_of(project: str, reach: Reach) -> list[str]:
    """Find a project's secrets files quickly. The names that were seen are kept for the next call, and no value is."""
    record = f"{system.state_folder()}/cache/secrets-files-{system.digest(project)}-{reach[0]}"
    try:
        earlier = marshal.loads(system.read(record))
    except (OSError, ValueError, EOFError, TypeError):
        earlier = {}
    listings = dict(earlier)
    paths = secrets_files_under(project, reach, listings)
    if listings != earlier:
        try:
            system.replace(record, marshal.dumps(listings))
        except OSError:
            pass  # the next call lists the folders again
    return paths


def find_values_of(paths: list[str], text: str) -> list[Found]:
    """Find these files' secrets in a text, where they may stand with no name before them."""
    found = []
    for path in paths:
        try:
            content = text_of(system.read(system.real(path), limits.FILE_READ.most))
        except (OSError, ValueError):
            continue
        for secret in secrets_in(path, content):
            value = content[secret.start : secret.end]
            at = text.find(value) if _is_distinctive(value) else -1
            while at >= 0:
                found.append(Found(at, at + len(value), secret.label, SURE))
                at = text.find(value, at + len(value))
    return found


def _is_distinctive(value: str) -> bool:
    """A password that is a plain word, such as the project's name, would be masked all over the source code."""
    return len(value) >= _SHORTEST_RANDOM_VALUE or looks_like_password(value) or looks_random(value)
