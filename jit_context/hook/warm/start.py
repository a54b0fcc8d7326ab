"""What an ordinary call does, after its own work, when no helper answered it."""

import sys

from jit_context import system
from jit_context.runtime import warm_folder

LAUNCHER = system.absolute("../../launch.py", __file__)


def start_helper(host: str) -> None:
    """`host` is the process id of the hook's parent. Whatever goes wrong, calls are still answered."""
    if not host.isdecimal() or not int(host) or not system.exists(warm_folder.switch_path()):
        return
    try:
        if system.exists(warm_folder.folder_of(int(host))):
            _start_unless_running(int(host))
        else:
            # A helper is worth starting only once the same parent has called twice.
            warm_folder.clear_up()
            system.make_folder(warm_folder.folder_of(int(host)))
    except OSError:
        pass


def _start_unless_running(host: int) -> None:
    with warm_folder.HelperFolder(host) as folder:
        if not folder.take():
            return
        folder.prepare()
        import subprocess

        # The helper inherits the lock with the descriptor, so no second one can start in the meantime.
        subprocess.Popen(
            [sys.executable, "-I", "-S", LAUNCHER, "--helper", str(host), str(folder.descriptor)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[folder.descriptor],
            cwd="/",
            start_new_session=True,
        )
