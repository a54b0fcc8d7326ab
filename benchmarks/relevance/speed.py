"""What a prompt costs among many entries like a collection's."""

import uuid

from benchmarks.processes import bare_python, hook, interleave

_PROMPTS = 20
_SHORT, _LONG = 100, 2000


def times_the_bare_start(tree, collection, rounds):
    """For a short prompt and for 2 KB of the collection's prompts. Each prompt has been sent once before."""
    texts = [case["prompt"] for case in collection.prompts]
    spread = range(0, len(texts), max(1, len(texts) // _PROMPTS))
    prompts = [
        [texts[place][:_SHORT] for place in spread],
        [" ".join(texts[place:] + texts[:place])[:_LONG] for place in spread],
    ]
    jobs = [hook([_payload(tree, prompt) for prompt in of_one_size]) for of_one_size in prompts]
    bare = bare_python()
    interleave([bare, *jobs], rounds)
    return [f"{job.median / bare.median:.2f}" for job in jobs]


def _payload(tree, prompt):
    return {"session_id": str(uuid.uuid4()), "cwd": tree.root, "hook_event_name": "UserPromptSubmit", "prompt": prompt}
