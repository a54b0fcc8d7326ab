"""A subcommand that names kinds of resource, as kubectl's do: `pods,pvc`, `ns/shop` or `deployments.apps`."""

from jit_context.shell.invocation import Invocation, Term
from jit_context.shell.programs import Program


def kinds_in(word: str) -> list[str]:
    return [kind.partition(".")[0] for kind in word.partition("/")[0].split(",")]


def add_further_kinds(invocation: Invocation, parent: Program, word: str) -> None:
    """The first kind is the invocation's last term. Add the others, and the resource's name."""
    for kind in kinds_in(word)[1:]:
        invocation.terms[-1].in_any_order = True
        invocation.terms.append(Term(parent.descend([kind]).path[-1], "sub"))
    name = word.partition("/")[2]
    if name:
        invocation.terms.append(Term(name, "value"))
