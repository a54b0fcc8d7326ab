"""What the commands that read logs and transcripts share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from jit_context.cli.output import plural, progress_bar, say
from jit_context.hosts.setups import SETUPS, TRANSCRIPT_FORMATS
from jit_context.insight.figures import parse_since
from jit_context.insight.transcripts.history import History

Since = Annotated[str, typer.Option(help="Only from then on: 12h, 30d, 2w, or a date.", metavar="WHEN")]
Transcripts = Annotated[
    list[Path] | None,
    typer.Argument(help="Transcripts, or folders of them. The default is this project's.", metavar="[PATH]..."),
]
MOST_ROWS = 20
_BAR_WIDTH = 12
_SKIPPED = {
    "unknown_lines": ("line", "of an unknown kind"),
    "broken_lines": ("broken line", ""),
    "copied_lines": ("line", "copied from another session"),
    "unread_files": ("file", "that could not be read as a transcript"),
    "compressed_files": ("compressed file", "(unpack with `zstd -d`)"),
}


@contextmanager
def open_history(root: str, paths: list[Path] | None, since: str) -> Iterator[History]:
    with progress_bar(long_from=5_000_000) as update:
        yield History(root, paths or [], parse_since(since), lambda done, total: update("Reading", done, total))


def no_transcripts(paths: list[Path] | None, since: str) -> str:
    usual_folders = [transcript_format.folders()[0] for transcript_format in TRANSCRIPT_FORMATS.values()]
    places = ", ".join(map(str, paths or usual_folders))
    titles = " or ".join(SETUPS[host].title for host in TRANSCRIPT_FORMATS)
    advice = "Try a longer --since" if since else f"Work in the project with {titles} first"
    return f"There are no transcripts of this project in {places}. {advice}, or give the path of a transcript."


def print_hosts_read() -> None:
    titles = " and ".join(SETUPS[host].title for host in TRANSCRIPT_FORMATS)
    say(f"Only the transcripts of {titles} are read.")


def print_skipped(skipped: Mapping[str, int]) -> None:
    parts = [f"{plural(count, _SKIPPED[key][0])} {_SKIPPED[key][1]}".strip() for key, count in skipped.items() if count]
    if parts:
        say(f"Skipped {', '.join(parts)}.", "yellow")


def heading(text: str) -> None:
    say()
    say(text, bold=True)


def print_names(title: str, names: Sequence[str]) -> None:
    if names:
        heading(f"{title} ({len(names):,})")
        for name in names[:MOST_ROWS]:
            say(f"  {name}")
        print_rest(len(names))


def print_rest(total: int) -> None:
    if total > MOST_ROWS:
        say(f"... and {total - MOST_ROWS:,} more. --json has them all.")


def bar(value: float, most: float) -> str:
    """Anything above zero shows."""
    eighths = max(value > 0, round(8 * _BAR_WIDTH * value / most)) if most > 0 else 0
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
