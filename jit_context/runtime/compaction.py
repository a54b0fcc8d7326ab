"""Take out of a session's file the lines that nothing will look up again."""

from jit_context.model.session import CONTEXT_KEY, OWN_KEY
from jit_context.runtime import twins

_MOST_CLAIMS = 200  # a twin comes within moments, so only the latest can matter


def without_dead_lines(stored: bytes, dead_key: str) -> bytes:
    lines = [line.partition("\t") for line in stored.decode(errors="replace").split("\n")]
    values = {key: value for key, _, value in lines if key != dead_key}
    claims = [key for key, _, _ in lines if key.startswith(twins.CLAIM_KEY)]
    for key in set(claims).difference(claims[-_MOST_CLAIMS:]):
        del values[key]
    kept = [f"{key}\t{value}\n" for key, value in values.items() if value and not _is_dead(key, value, values)]
    return "".join(["\n", *kept]).encode()


def _is_dead(key: str, value: str, values: dict[str, str]) -> bool:
    if key.startswith(twins.CLAIM_KEY):
        return twins.has_expired(value)
    if key.startswith(OWN_KEY):
        context, _, rest = key.removeprefix(OWN_KEY).partition(" ")
        agent = rest.partition(" ")[0]
        latest = values.get(CONTEXT_KEY + agent, "")
        return context.isdecimal() and latest.isdecimal() and int(context) < int(latest)
    return False
