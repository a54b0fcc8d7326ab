"""After `cd "$DIR"`, rules on files see guessed paths. Agents do that often, so the user is told once in a session."""

from jit_context.match.search import Search

_TOLD = "told of an unknown folder"
_NOTICE = (
    "A command works in a folder that its line does not spell out, as after `cd $DIR`. Rules on files took its paths "
    "to be in the folder before that, and may miss them. You are told this once in a session."
)


def tell_once(search: Search) -> None:
    if not search.session.get(_TOLD):
        search.verdict.tell_user(_NOTICE)
        search.session.set(_TOLD, "1")
