"""`only_if`: put a rule's fact to the disk, for one subject."""

from jit_context.hints import Callable
from jit_context.match.facts.inquiry import Inquiry, Unknown
from jit_context.match.subject import Subject
from jit_context.model.entry import LOSES_WORK, NOT_SCRATCH
from jit_context.shell.files import CallFile
from jit_context.shell.run import Run

Fact = Callable[[Run | None, CallFile | None, Inquiry], str]


def holds(name: str, subject: Subject, inquiry: Inquiry) -> bool:
    """A fact that cannot be had holds. The subject is given the line that its refusal is to show."""
    at_stake = _fact_named(name)
    file = subject.touch.file if subject.touch else None
    runs: list[Run | None] = [*subject.runs] or [None]
    try:
        subject.at_stake = next(filter(None, (at_stake(run, file, inquiry) for run in runs)), "")
    except Unknown as why:
        subject.at_stake = f"Could not tell what is at stake: {why}." if str(why) else ""
        return True
    except Exception as error:  # a fault of ours must not switch the rule off
        subject.at_stake = f"Could not tell what is at stake: jit failed ({type(error).__name__}). Please report this."
        return True
    return bool(subject.at_stake)


def _fact_named(name: str) -> Fact:
    """Each is a feature of its own, which is loaded when a rule first asks for it."""
    if name == LOSES_WORK:
        from jit_context.match.facts import loses_work

        return loses_work.at_stake
    if name == NOT_SCRATCH:
        from jit_context.match.facts import not_scratch

        return not_scratch.at_stake
    from jit_context.match.facts import shows_secret

    return shows_secret.at_stake
