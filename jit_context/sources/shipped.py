"""The ready-made layers."""

import re
from pathlib import Path
from typing import Any

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.sources.owned import Changes, files_of, sync

_PACKAGE = Path(__file__).parents[1]
_FOLDER = (
    _PACKAGE / "layers" if (_PACKAGE / "layers").is_dir() else _PACKAGE.parent / "layers"
)  # a wheel, or a checkout


def _place(name: str) -> tuple[str, str]:
    """The owner and the layer that a shipped layer is copied in as."""
    names = sorted(path.name for path in _FOLDER.iterdir() if path.is_dir())
    if name not in names:
        raise JitError(f'There is no layer called "{name}". The layers are {", ".join(names)}.')
    return f"layers add {name}", f"50-{name}"


def catalogue(tree: Tree | None) -> list[dict[str, Any]]:
    return [
        {
            "name": readme.parent.name,
            "about": readme.read_text("utf-8").strip(),
            "entries": len(list(readme.parent.glob("*/*.md"))),
            "added": bool(tree and any(files_of(tree, *_place(readme.parent.name)))),
        }
        for readme in sorted(_FOLDER.glob("*/README.md"))
    ]


def add(tree: Tree, name: str, shadow: bool) -> Changes:
    place = _place(name)
    texts = {f"{path.parent.name}/{path.name}": path.read_text("utf-8") for path in (_FOLDER / name).glob("*/*.md")}
    return sync(tree, *place, {file: _in_shadow(text) if shadow else text for file, text in texts.items()})


def remove(tree: Tree, name: str) -> Changes:
    return sync(tree, *_place(name), {})


def _in_shadow(text: str) -> str:
    changed, count = re.subn(r"^mode: .*", r"\g<0>, shadow", text, count=1, flags=re.M)
    return changed if count else text.replace("---\n", "---\nmode: shadow\n", 1)
