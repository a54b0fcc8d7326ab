"""What the parser makes of PowerShell."""

from __future__ import annotations

# Statements
PIPELINE = "pipeline"  # of COMMANDs, of which the first may be an EXPRESSION. Its text is the `&&` or `||` before it.
COMMAND = "command"  # its name, then its arguments and REDIRECTs
EXPRESSION = "expression"  # operands, OPERATORs and REDIRECTs
ASSIGNMENT = "assignment"  # the target and a statement. Its text is the operator.
FOREACH = "foreach"  # the list and the body. Its text is the variable.
CONTROL = "control"  # `if`, `try` and their kin, with their conditions and bodies. Its text is the keyword.

# Their parts
BARE = "bare"  # text without quotes
TEXT = "text"
PARAMETER = "parameter"  # its text has no dash. `-Name:value` has the value as a child.
VARIABLE = "variable"
SPLAT = "splat"  # `@name`, which passes a list or a table as arguments
JOINED = "joined"  # a string or word of several parts
LIST = "list"
TABLE = "table"  # its keys and statements, in turn
GROUP = "group"  # statements in `(...)`, `$(...)` or `@(...)`
BLOCK = "block"  # statements in `{...}`
TYPE = "type"
ACCESS = "access"  # an operand, then each MEMBER, METHOD and index (a GROUP) that is applied to it
MEMBER = "member"
METHOD = "method"  # its children are the statements in its brackets
OPERATOR = "operator"
REDIRECT = "redirect"  # with its target, unless it merges two streams


class Node:
    def __init__(self, kind: str, text: str = "", children: list[Node] | None = None) -> None:
        self.kind = kind
        self.text = text
        self.children = children or []
