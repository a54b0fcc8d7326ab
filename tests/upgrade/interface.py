"""What programs can see of jit. The same questions are put to a release when it is recorded, and to today's code."""

import json
import subprocess

JSON_COMMANDS = [
    ["rebuild"],
    ["list"],
    ["dry-run"],
    ["dry-run", "--prompt", "Why is this invoice a cent short?"],
    ["dry-run", "--prompt", "ship it", "--show-request"],
    ["dry-run", "--command", "git push --force"],
    ["dry-run", "--file", "src/payments/refund.py", "--tool", "Edit", "--content", "x = 1"],
    ["dry-run", "--reply", "That takes 3 days.", "--edited", "src/payments/refund.py"],
    ["layers"],
    ["doctor"],
    ["jev", "status"],
    ["stats"],
    ["report"],
    ["replay"],
    ["import", "--dry-run"],
    ["import", "AGENTS.md", "--dry-run"],
    ["generate"],
    ["check"],
    ["search", "invoice"],
]

# For each command: its flags, whether each is a switch, and how many arguments must be given.
_FLAGS = """
import json, typer.main
from jit_context.cli.app import make_app

def walk(name, command):
    options = [one for one in command.params if one.param_type_name == "option"]
    flags = {flag: one.is_flag for one in options for flag in [*one.opts, *one.secondary_opts]}
    yield name, {"flags": flags, "required": sum(one.required for one in command.params)}
    for word, inner in getattr(command, "commands", {}).items():
        yield from walk(f"{name} {word}", inner)

print(json.dumps(dict(walk("jit", typer.main.get_command(make_app())))))
"""

_API = """
import json, pathlib, jit_context

call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "git push --force"}}
print(json.dumps({
    "names": jit_context.__all__,
    "version": jit_context.__version__,
    "rebuild": jit_context.rebuild(),
    "rebuild with a path": jit_context.rebuild(base=pathlib.Path.cwd()),
    "evaluate": jit_context.evaluate(call),
    "evaluate with a base": jit_context.evaluate(payload=call, base="."),
}))
"""


def _run_python(python, program, folder):
    return json.loads(subprocess.run([python, "-c", program], cwd=folder, capture_output=True, check=True).stdout)


def flags(python, folder):
    return _run_python(python, _FLAGS, folder)


def api_results(python, folder):
    return _run_python(python, _API, folder)


def fields(value, path=""):
    """Each field of a JSON value with its type, such as `.hits[].entry: text`. A null promises only its name."""
    if isinstance(value, dict):
        return {field for key, inner in value.items() for field in fields(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {field for inner in value for field in fields(inner, f"{path}[]")}
    if value is None:
        return {path}
    kind = {str: "text", bool: "switch", int: "number", float: "number"}[type(value)]
    return {path, f"{path}: {kind}"}


def registered_command(project, settings_file, event):
    """The command that a host would run for an event."""
    groups = json.loads((project.root / settings_file).read_text("utf-8"))["hooks"][event]
    return groups[0]["hooks"][0]["command"]
