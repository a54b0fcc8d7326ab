"""`jit allow`."""

from jit_context.cli.output import Base, find_stack, say, say_block
from jit_context.errors import JitError
from jit_context.index.tree import label_of
from jit_context.insight.figures import local_time
from jit_context.runtime import allowance, log
from jit_context.runtime.redacted_call import forget_old_refusals


def command(base: Base = None) -> None:
    """Let the call that was just refused through, once.

    It shows the call that was last refused in this project, and allows exactly that one for ten minutes. Words that
    could be secrets were never stored, and are shown as [REDACTED].
    """
    forget_old_refusals()
    stack = find_stack(base)
    refusal = allowance.last_refusal(stack.top)
    if refusal is None:
        raise JitError(f"No call has been refused in {stack.top}, so there is nothing to allow.")
    say(f"{refusal['tool']}, in {refusal['cwd']}, at {local_time(refusal['time'])}:", bold=True)
    say_block("\n".join(f"    {line}" for line in refusal["shown"].split("\n")))
    for prefix, file in refusal["rules"]:
        say(f"Refused by {label_of(prefix)}{file}")
    allowance.allow(refusal)
    log.write_override(stack.main, log.ALLOW, refusal["rules"])
    say(f"This call is allowed once, within {allowance.ALLOWED_MINUTES} minutes. Ask the agent to try again.", "green")
