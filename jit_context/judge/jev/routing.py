"""Pick the agent for a task. Any doubt or failure picks the usual one."""

import os
import shlex
import subprocess
import sys
import time
from typing import NamedTuple

from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.judge.jev.client import BUDGET_SECONDS, JevError, Question, Request, send
from jit_context.judge.jev.config import Config
from jit_context.judge.jev.consent import mode_for
from jit_context.judge.jev.place import config_path
from jit_context.judge.jev.redact import CUT, redact
from jit_context.model import limits

_SURELY_MECHANICAL = 0.8
_LOW_RISK = 0.3
_QUESTIONS = {
    "mechanical": "Is `task` mechanical, like a rename, a reformat or a typo fix, with nothing to design or debug?",
    "risky": "Would a mistake in `task` be risky, because it touches security, money, stored data or a live system?",
}


class Route(NamedTuple):
    agent: str  # cheap or usual
    why: str
    command: list[str]


def choose(tree: Tree, task: str, print_only: bool, default_agent: str) -> Route:
    """`default_agent` is the program to start where the user has set no usual one."""
    if not task.strip():
        raise JitError('Give the task as one argument: jit route "fix the typo in the README".')
    try:
        config, trouble = Config.read(), ""
    except JitError as error:
        config, trouble = Config({}), str(error)
    commands = {"usual": _command(config, "usual") or [default_agent], "cheap": _command(config, "cheap")}
    if trouble:
        agent, why = "usual", trouble
    elif not commands["cheap"]:
        example = f"JIT_ROUTE_CHEAP='{default_agent} --model haiku'"
        agent, why = "usual", f"no cheap agent is set. Put {example} in {config_path()}."
    else:
        agent, why = _judge(tree, config, task)
    return Route(agent, why, [*commands[agent], *["-p"] * print_only, *["--"] * task.startswith("-"), task])


def _command(config: Config, agent: str) -> list[str]:
    name = f"JIT_ROUTE_{agent.upper()}"
    try:
        return shlex.split(os.environ.get(name) or config.values.get(name, ""))
    except ValueError as error:
        raise JitError(f"{name}: {error}. Fix its quotes.") from error


def _judge(tree: Tree, config: Config, task: str) -> tuple[str, str]:
    if (mode := mode_for(tree)) != "enforce":
        return "usual", f"Jev's mode here is {mode}. Run `jit jev enforce` to let it choose."
    shown = redact(task, limits.JEV_TEXT.most)
    if CUT in shown:
        return "usual", f"the task is too long for Jev to judge whole ({limits.JEV_TEXT.most:,} bytes)."
    questions = {name: Question("noul", redact(text, 1000)) for name, text in _QUESTIONS.items()}
    try:
        reply = send(config.connection(), Request({"task": shown}, questions), time.monotonic() + BUDGET_SECONDS)
    except (JevError, JitError) as error:
        return "usual", f"Jev did not answer: {error}."
    mechanical, risky = (reply.number("answers", name, "noul", top=1) for name in _QUESTIONS)
    if mechanical is None or risky is None:
        return "usual", "Jev did not answer: an answer was missing or out of range."
    is_cheap = mechanical >= _SURELY_MECHANICAL and risky < _LOW_RISK
    return "cheap" if is_cheap else "usual", f"mechanical {mechanical:.2f}, risky {risky:.2f}"


def start(route: Route, folder: str) -> None:
    """Become the agent. No shell sees the task."""
    sys.stdout.flush()
    try:
        os.chdir(folder)
        if sys.platform == "win32":  # where exec would give the terminal back while the agent runs
            sys.exit(subprocess.call(route.command))
        os.execvp(route.command[0], route.command)
    except OSError as error:
        mend = f"Set JIT_ROUTE_{route.agent.upper()} in {config_path()}."
        raise JitError(f"{route.command[0]} could not be started ({error.strerror}). {mend}") from error
