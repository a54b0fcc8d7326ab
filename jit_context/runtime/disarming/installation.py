"""Would a call delete or overwrite the program that the hooks run?"""

import sys

from jit_context import system
from jit_context.runtime.disarming.changes import Changes


def notices(changes: Changes) -> list[str]:
    package = system.parent(system.absolute(system.__file__))
    python = system.absolute(sys.executable)
    needed = [
        f"{package}/hook/launch.py",
        python,
        f"{system.parent(python)}/jit",
        f"{system.home()}/.local/bin/jit",
        system.user_folder("XDG_DATA_HOME", ".local/share") + "/launch",
    ]
    reached = [path for path in needed if changes.reaching(path) and system.exists(path)]
    # In a clone that is installed in place, editing the other modules is ordinary work.
    if system.parent(package).endswith("-packages") and changes.enters(package):
        reached.append(package)
    if not reached:
        return []
    return [f"this call would change or remove {reached[0]}, a part of jit-context's installation. No rule may hold."]
