"""This has moved into `questions`."""

from jit_context.judge.jev.questions import in_order

__all__ = ["in_order"]
