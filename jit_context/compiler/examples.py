"""An entry's `fires` and `quiet` examples."""

from typing import NamedTuple

from jit_context.compiler.form import Form
from jit_context.compiler.frontmatter import Value, as_list

SCENE_KEYS = ("prompt", "file", "tool", "command", "reply", "content", "output", "edited")


class Example(NamedTuple):
    fires: bool
    line: int
    scene: dict[str, str]  # a bare example is under `subject`, which each kind of entry reads its own way
    edited: list[str]


def read_examples(form: Form) -> list[Example]:
    examples = []
    for key in ("fires", "quiet"):
        value: Value = form.fields[key].value if key in form else []
        for item in value if isinstance(value, list) else [value]:
            scene = item if isinstance(item, dict) else {"subject": item}
            texts = {name: text for name, text in scene.items() if name != "edited" and isinstance(text, str)}
            if set(scene) - {"edited", *texts} or set(scene) - {"subject", *SCENE_KEYS}:
                form.say(
                    "warning", key, f"an example is a text, or texts under {', '.join(SCENE_KEYS)}. One is skipped."
                )
            else:
                examples.append(Example(key == "fires", form.line(key), texts, as_list(scene.get("edited", []))))
    return examples
