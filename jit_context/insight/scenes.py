"""Scenes are made in the compiler, which tries each rule on one."""

from jit_context.compiler.scenes import make_event as make_event
from jit_context.compiler.scenes import scene_for as scene_for
