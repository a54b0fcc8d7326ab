"""May Jev be asked in this project? Only the user's own config can say yes."""

from jit_context import system
from jit_context.checkout import project_of
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.judge.jev.place import MODES, config_path, is_users_own
from jit_context.model.verdict import Notices


def mode_for(tree: Tree, notices: Notices | None = None) -> str:
    """Why the settings cannot be used is added to `notices`."""
    notices = Notices() if notices is None else notices
    path = config_path()
    signature = system.signature(path)
    if not signature:
        return "off"
    if not is_users_own(path, tree.project):
        notices.add(f"{path} is inside the project, which cannot set up Jev. Jev is off.")
        return "off"
    modes = system.cached("consent", f"{path} {signature}", _read_modes)
    if "" in modes:
        notices.add(f"{modes['']} Jev is off.")
        return "off"
    mode = modes.get("*", "off")
    if modes.keys() - {"*"}:
        mode = modes.get(project_of(tree.root), mode)
    ceiling = system.getenv("JIT_JEV_MODE").strip().lower() or "enforce"
    return str(min(mode, ceiling if ceiling in MODES else "off", key=MODES.index))


def _read_modes() -> dict[str, str]:
    """By project, and `*` for all others. Under "" is why the config cannot be read."""
    system.load_libraries()
    from jit_context.judge.jev.config import Config

    try:
        return Config.read().modes()
    except JitError as error:
        return {"": str(error)}
