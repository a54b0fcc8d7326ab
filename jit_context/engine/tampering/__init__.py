"""Calls that would switch rules off. The user is told beforehand, because afterwards no hook may be left to do so."""

from jit_context.engine.tampering import commands, files
from jit_context.engine.tampering.commands import refuse_users_command
from jit_context.index.tree import Tree
from jit_context.match.parsed_call import ParsedCall
from jit_context.model.event import Event
from jit_context.model.verdict import Notices

__all__ = ["refuse_users_command", "warn"]


def warn(trees: list[Tree], event: Event, call: ParsedCall, notices: Notices) -> None:
    for warning in commands.warnings(trees, call) + files.warnings(trees, event, call) if trees else []:
        notices.add(f"this call would {warning}", once=event.call_id and f"{event.call_id} {warning}")
