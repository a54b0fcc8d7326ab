"""The user's Jev settings: their own `config.env`, and the environment. Never a repository's."""

from __future__ import annotations

import difflib
import io
import ipaddress
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from dotenv.parser import Binding, parse_stream

from jit_context import user_files
from jit_context.errors import JitError
from jit_context.judge.jev.place import MODES, config_path


class Backend(NamedTuple):
    url: str
    model: str  # pinned, because thresholds are tuned to a version
    key_variables: tuple[str, ...]


BACKENDS = {
    "typesafe": Backend("https://api.typesafe.ai", "jev-1.14.0", ("TYPESAFE_API_KEY", "JEV_API_KEY")),
    "vercel": Backend(
        "https://ai-gateway.vercel.sh/typesafe", "typesafe-ai/jev-1.14.0", ("AI_GATEWAY_API_KEY", "JEV_API_KEY")
    ),
    "openrouter": Backend("https://openrouter.ai/api", "typesafe/jev-1.14", ("OPENROUTER_API_KEY",)),
}
_NAMES = tuple(
    f"JIT_JEV_{name}" for name in ("MODE", "PROJECTS", "BACKEND", "URL", "MODEL", "KEY", "KEY_URL", "ON_ERROR")
)
ON_ERROR = ("pass", "ask", "refuse")
_SINGLE_QUOTED, _DOUBLE_QUOTED = r"'(?:\\.|[^'\\])*'", r'"(?:\\.|[^"\\])*"'
_VALUE = rf"= *(?:{_SINGLE_QUOTED}|{_DOUBLE_QUOTED}|.*?)"
_LINE = re.compile(rf"(?P<before>\s*)(?P<export>export\s+)?[^=]*?(?:{_VALUE})?(?P<after>(?:\s+#.*)?\s*)", re.S)


class Connection(NamedTuple):
    backend: str
    url: str
    model: str
    key: str
    key_source: str
    on_error: str  # what a refusing rule does when Jev fails
    on_rejection: str  # and when Jev will not look at the text, which is a sign of danger in itself


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.hostname and parts.port != 0 and not (parts.username or parts.query) and url.isprintable()
    except ValueError:
        valid = False
    if not valid or " " in url or parts.scheme not in ("http", "https"):
        raise JitError("Jev's URL is not valid. Give a base URL such as https://jev.example.com, with no password.")
    if parts.scheme == "http" and not is_loopback(parts.hostname):
        raise JitError(f"{url} is plain http, which is allowed only to this machine (loopback). Use https.")
    return url.rstrip("/").removesuffix("/v1/systemone")


class Config:
    def __init__(self, values: dict[str, str]) -> None:
        self.values = values

    @classmethod
    def read(cls) -> Config:
        """Raises JitError."""
        lines = _parse(user_files.read(Path(config_path()), missing_ok=True).text)
        return cls({line.key: line.value for line in lines if line.key and line.value})

    @classmethod
    @contextmanager
    def editing(cls) -> Iterator[Config]:
        """Yield the settings, and keep any other `jit` from changing them meanwhile."""
        folder = Path(config_path()).parent
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with user_files.locked(folder):
            yield cls.read()

    def misspelt(self) -> list[str]:
        """A sentence for each name that is nearly one of Jev's settings, and so has no effect."""
        sentences = []
        for name in self.values:
            meant = difflib.get_close_matches(name.upper(), _NAMES, 1, 0.8)
            if meant and name not in _NAMES and not name.endswith("API_KEY"):
                sentences.append(f"{config_path()}: {name} is not a setting, and is ignored. Did you mean {meant[0]}?")
        return sentences

    def _choice(self, name: str, options: tuple[str, ...]) -> str:
        value = self.values.get(name, options[0]).lower()
        if value not in options:
            raise JitError(f"{config_path()}: {name} must be {' or '.join(options)}. Fix it.")
        return value

    def projects(self) -> dict[str, str]:
        try:
            projects = dict(json.loads(self.values.get("JIT_JEV_PROJECTS", "{}")))
            if all(mode in MODES for mode in projects.values()):
                return projects
        except (ValueError, TypeError):
            pass
        raise JitError(f"{config_path()}: JIT_JEV_PROJECTS is damaged. Delete that line, and run `jit jev` again.")

    def modes(self) -> dict[str, str]:
        return self.projects() | {"*": self._choice("JIT_JEV_MODE", MODES)}

    def backend(self) -> str:
        if "JIT_JEV_BACKEND" in self.values:
            return self._choice("JIT_JEV_BACKEND", tuple(BACKENDS))
        keys = {name: os.environ.get(name, "") for backend in BACKENDS.values() for name in backend.key_variables}
        if (self.values.get("JIT_JEV_KEY") or keys["JEV_API_KEY"]).startswith("vck_"):
            return "vercel"
        with_key = [name for name, backend in BACKENDS.items() if any(map(keys.get, backend.key_variables))]
        is_set_up = "JIT_JEV_KEY" in self.values or "JIT_JEV_URL" in self.values
        return with_key[0] if with_key and not is_set_up else "typesafe"

    def stored_url(self) -> str:
        return check_url(self.values.get("JIT_JEV_URL") or BACKENDS[self.backend()].url)

    def connection(self) -> Connection:
        name = self.backend()
        backend, url = BACKENDS[name], self.stored_url()
        # A repository can set the environment of its hooks, so the environment never overrides a stored URL.
        if name == "typesafe" and "JIT_JEV_URL" not in self.values and os.environ.get("TYPESAFE_BASE_URL"):
            url = check_url(os.environ["TYPESAFE_BASE_URL"])
        keys = [(os.environ.get(variable, ""), variable) for variable in backend.key_variables]
        if url == self.values.get("JIT_JEV_KEY_URL", self.stored_url()):
            keys[:0] = [
                (self.values.get(variable, ""), "the config") for variable in ("JIT_JEV_KEY", *backend.key_variables)
            ]
        key, source = next(((key.strip(), source) for key, source in keys if key.strip()), ("", ""))
        model = self.values.get("JIT_JEV_MODEL", backend.model)
        on_error = self._choice("JIT_JEV_ON_ERROR", ON_ERROR)
        on_rejection = on_error if "JIT_JEV_ON_ERROR" in self.values else "ask"
        return Connection(name, url, model, key, source, on_error, on_rejection)

    def set_mode(self, mode: str, project: str | None, options: dict[str, str | None]) -> None:
        """For one project, or with none, for all. `options` are the backend, url, model and on_error, where given."""
        changes = {f"JIT_JEV_{name.upper()}": value for name, value in options.items() if value}
        if options.get("url"):
            changes["JIT_JEV_URL"] = check_url(changes["JIT_JEV_URL"])
        if changes.get("JIT_JEV_BACKEND", self.backend()) != self.backend():
            changes = {"JIT_JEV_URL": "", "JIT_JEV_MODEL": ""} | changes
        projects = self.projects() | {project: mode} if project else {}
        changes["JIT_JEV_PROJECTS"] = json.dumps(projects) if projects else ""
        if not project:
            changes["JIT_JEV_MODE"] = mode
        if mode != "off":
            after = Config({name: value for name, value in (self.values | changes).items() if value})
            changes["JIT_JEV_BACKEND"] = after.backend()  # so that a key exported later cannot move the data elsewhere
            if "JIT_JEV_KEY" in self.values and "JIT_JEV_KEY_URL" not in self.values:
                changes["JIT_JEV_KEY_URL"] = after.stored_url()
        self._write(changes)

    def set_key(self, key: str) -> None:
        if not key or not key.isascii() or not key.isprintable() or " " in key:
            raise JitError("That is not a key: it is empty, or holds spaces or unusual characters. Paste it alone.")
        chosen = "JIT_JEV_BACKEND" in self.values or "JIT_JEV_URL" in self.values
        self._write({"JIT_JEV_KEY": key, "JIT_JEV_KEY_URL": self.stored_url() if chosen else ""})

    def _write(self, changes: dict[str, str]) -> None:
        """Set each of these names, or remove it if its value is empty."""
        path = Path(config_path()).resolve()
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.chmod(0o600)  # before a key goes in
        file = user_files.read(path)
        user_files.write({path: _with_changes(file.text, changes)}, as_read=[file])
        self.values = Config.read().values


def _parse(text: str) -> list[Binding]:
    lines = list(parse_stream(io.StringIO(text)))
    if broken := next((line for line in lines if line.error), None):
        typed = broken.original.string
        number = broken.original.line + typed[: len(typed) - len(typed.lstrip())].count("\n")
        raise JitError(f"{config_path()}:{number}: this line is not NAME=value. Fix it.")
    return lines


def _with_changes(text: str, changes: dict[str, str]) -> str:
    """All else stays as it is, even a comment at the end of a line that changes."""
    lines = _parse(text)
    kept = "".join(
        _changed(line.original.string, line.key, changes[line.key]) if line.key in changes else line.original.string
        for line in lines
    )
    present = {line.key for line in lines}
    added = [f"{_assignment(name, value)}\n" for name, value in changes.items() if value and name not in present]
    if added and kept and not kept.endswith("\n"):
        kept += "\n"
    return kept + "".join(added)


def _changed(line: str, name: str, value: str) -> str:
    parts = _LINE.fullmatch(line)
    assert parts, "the pattern allows every line that dotenv has read"
    if value:
        return f"{parts['before']}{parts['export'] or ''}{_assignment(name, value)}{parts['after']}"
    return parts["before"] + parts["after"].lstrip()


def _assignment(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    return f"{name}='{escaped}'"
