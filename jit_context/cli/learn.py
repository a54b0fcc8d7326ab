import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated, Any

import typer

from jit_context.cli import summaries
from jit_context.cli.output import Base, Json, find_stack, plural, print_json, say, say_block
from jit_context.cli.summaries import Since, Transcripts
from jit_context.hosts.setups import TRANSCRIPT_FORMATS
from jit_context.insight.figures import local_time
from jit_context.insight.learn import drafts
from jit_context.insight.learn.collect import Collector
from jit_context.insight.learn.drafts import Draft, Drafter, one_of_each_gist
from jit_context.insight.learn.lesson import Lesson
from jit_context.insight.learn.review import Written
from jit_context.insight.learn.safety import as_text, is_fit_to_teach
from jit_context.insight.whereabouts import with_nested_trees

_MOST_LESSONS = 10
_LONGEST_SHOWN = 160


def command(
    paths: Transcripts = None,
    since: Since = "",
    yes: Annotated[bool, typer.Option("--yes", help="Keep every lesson, without asking.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Draft entries from what went wrong in past sessions.

    It reads the project's transcripts, with no model, and shows at most ten lessons. You keep or drop each.
    It also names the entries that are not working. With --json, nothing is written.
    """
    stack = find_stack(base)
    root = stack.main.project
    in_force = with_nested_trees(stack)
    collector = Collector(root)
    with summaries.open_history(root, paths, since) as history:
        collector.read(history)
    lessons = sorted(collector.lessons.values(), key=lambda lesson: (-lesson.calls_lost, -lesson.sessions))
    written = Written(in_force, stack.main)
    supported = [lesson for lesson in lessons if lesson.is_supported(collector.sessions)]
    wanted = one_of_each_gist(supported, drafts.read_dropped(root))
    fit = (lesson for lesson in wanted if is_fit_to_teach(lesson, in_force, root))
    offered = list(islice(_new_drafts(fit, written, Drafter(root)), _MOST_LESSONS))
    not_working = written.not_working(lessons)
    message = "" if collector.sessions else summaries.no_transcripts(paths, since)

    if json:
        facts = {"sessions": collector.sessions, "message": message, "hosts_read": list(TRANSCRIPT_FORMATS)}
        described = [_describe(draft, root) for draft in offered]
        print_json({"lessons": described, "not_working": not_working, "skipped": dict(history.skipped)} | facts)
        return
    say(message or f"Read {plural(collector.sessions, 'session')}, and found {plural(len(offered), 'new lesson')}.")
    _offer(offered, root, yes)
    if not_working:
        summaries.heading("Entries that are not working")
    for finding in not_working:
        say(f"{finding['entry']}: {finding['problem']}", "yellow")
    summaries.print_hosts_read()
    summaries.print_skipped(history.skipped)


def _new_drafts(lessons: Iterable[Lesson], written: Written, drafter: Drafter) -> Iterator[Draft]:
    """A lesson that was kept for its error, and has recurred since, is offered again as one that comes beforehand."""
    for lesson in lessons:
        entries = written.entries_about(lesson)
        if all(entry.endswith(f"/{drafter.name_on_error(lesson)}.md") for entry in entries):
            draft = drafter.draft(lesson)
            if draft.is_shared or not entries:
                yield draft


def _offer(offered: list[Draft], root: str, keeps_all: bool) -> None:
    can_ask = sys.stdin.isatty() and sys.stdout.isatty()
    for number, draft in enumerate(offered, 1):
        _print_lesson(number, _describe(draft, root))
        if keeps_all or (can_ask and typer.confirm("Keep it?", default=None)):
            drafts.keep(draft)
            say("Kept.", "green")
        elif can_ask:
            drafts.drop(root, draft.lesson)
            say("Dropped. It will not be offered again.")
    if offered:
        say()
    if offered and not (keeps_all or can_ask):
        say("Nothing was written. Run `jit learn` in a terminal to choose, or add --yes to keep them all.", bold=True)


def _describe(draft: Draft, root: str) -> dict[str, Any]:
    lesson = draft.lesson

    def shown(text: str) -> str:
        text = as_text(text, root)
        return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"

    return {
        "id": lesson.id,
        "kind": lesson.mistake.kind,
        "lesson": draft.text,
        "error": shown(lesson.mistake.error),
        "failures": len(lesson.failures),
        "sessions": lesson.sessions,
        "calls_lost": lesson.calls_lost,
        "evidence": [
            {
                "time": local_time(one.time),
                "session": one.session[:100],
                "failed": shown(one.failed),
                "error": shown(one.error),
                "worked": shown(one.worked),
            }
            for one in lesson.evidence
        ],
        "personal": draft.is_personal,
        "always": draft.is_shared,
        "file": as_text(draft.path.as_posix(), root),
        "entry": draft.addition,
    }


def _print_lesson(number: int, lesson: dict[str, Any]) -> None:
    summaries.heading(f"{number}. {lesson['lesson']}")
    evidence = lesson["evidence"][0]
    say(f"   It failed {plural(lesson['failures'], 'time')} in {plural(lesson['sessions'], 'session')}.")
    say(f"   failed  {evidence['failed']}")
    say(f"   error   {evidence['error']}")
    if evidence["worked"]:
        say(f"   worked  {evidence['worked']}")
    if lesson["always"]:
        say(f"   As a line of {lesson['file']}, which every session is given:")
    else:
        say(f"   As {lesson['file']}:")
    say_block("\n".join(f"     {line}" for line in lesson["entry"].splitlines()))
