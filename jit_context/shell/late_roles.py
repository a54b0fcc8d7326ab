"""What depends on the whole command: `sed` reads its files, but writes them if `-i` stands anywhere."""

from jit_context.shell.invocation import Invocation
from jit_context.shell.programs import Program

_FILE_TESTS = ("-e", "-f", "-d", "-r", "-w", "-x", "-s", "-L")


def settle_roles(invocation: Invocation, program: Program, words: list[str], roles: list[str]) -> None:
    """Correct `roles`, which has one for each word."""
    operands = invocation.operands
    if operands and invocation.has("first"):
        roles[operands[0]] = program.operands[-1]  # `grep FILE -e PATTERN`
    elif invocation.has("inplace") and len(operands) > 2 and not words[operands[0]]:
        roles[operands[1]] = "text"  # `sed -i '' SCRIPT`
    if any(trait in program.traits for trait in ("inert", "inplace", "rewrites")) or "test" in roles:
        for at in operands:
            roles[at] = _settled_role(invocation, roles[at], word_before=words[at - 1])
    for item in invocation.trait("as-flag"):  # `--signal=KILL:-9`
        spelt, _, flag = item.rpartition(":")
        option, _, value = spelt.partition("=")
        if value in invocation.values.get(option, ()):
            invocation.flags.add(flag)
    signs_of_running = [sign.replace("_", " ") for sign in invocation.trait("runs")]
    for at, word in enumerate(words):
        if roles[at] == "text" and any(sign in word + "$" for sign in signs_of_running):
            roles[at] = "any"


def _settled_role(invocation: Invocation, role: str, word_before: str) -> str:
    if role == "test":
        return "file" if word_before in _FILE_TESTS else "text"
    if role in ("shell", "source", "write") and invocation.has("inert"):
        return "file"
    if role == "shell" and ("-s" in invocation.flags or "--command" in invocation.flags):
        return "any"
    if role in ("read", "file") and invocation.has("inplace"):
        return "write"
    if role == "any" and invocation.has("rewrites"):
        return "rewrite"
    return role
