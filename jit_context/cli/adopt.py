import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from jit_context import system, user_files
from jit_context.cli import building, commit_costs
from jit_context.cli.output import Base, Json, fail, plural, print_json, print_table, say, say_block
from jit_context.compiler.problems import shorten
from jit_context.errors import JitError
from jit_context.hosts import headless
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.insight.rehearsal import rehearse
from jit_context.model.entry import project_path
from jit_context.sources.instructions import adopt, blank_plan, export
from jit_context.sources.instructions.adopted import LAYER
from jit_context.sources.instructions.agent import fill_in
from jit_context.sources.instructions.plan import MOVE, BadPlan, read_plan
from jit_context.sources.instructions.survey import Survey, take_survey
from jit_context.sources.instructions.undo import undo as undo_adoption
from jit_context.sources.manual import project_root

_PLAN = "Check this plan, report what it does, and apply it."
_AGENT = f"Have your own agent fill in the plan, and go on: {', '.join(headless.AGENTS)}."
_UNDO = "Put all adopted text back, with the edits made since."
_DRY_RUN = "Show the plan or its report, and change no instruction file or entry."
_MOSTLY = 2 / 3  # of the commits


def command(
    plan: Annotated[Path | None, typer.Option(help=_PLAN, metavar="FILE")] = None,
    agent: Annotated[str | None, typer.Option(help=_AGENT, metavar="NAME")] = None,
    undo: Annotated[bool, typer.Option("--undo", help=_UNDO)] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help=_DRY_RUN)] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Move sections of AGENTS.md and its kin into entries, which arrive when they are needed.

    Alone, it only writes a plan, in which every section stays. You or your agent choose what moves.
    """
    if sum([plan is not None, agent is not None, undo]) > 1:
        raise JitError("Give only one of --plan, --agent and --undo.")
    tree = Tree(project_root(base))
    if undo:
        _undo(tree, dry_run, json)
        return
    if agent is not None:
        headless.require(agent)
    survey = take_survey(tree)
    if plan:
        _apply(survey, plan, dry_run, json)
    elif agent:
        _apply(survey, _ask_agent(survey, agent), dry_run, json)
    else:
        _start(survey, dry_run, json)


def _is_in_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _aside(text: str) -> None:
    """Tell of progress on stderr, where it does not get into --json."""
    typer.echo(system.printable(text), err=True)


def _shown(path: Path) -> str:
    return system.relative(path.as_posix(), system.absolute(".")) or str(path)


def _as_json(survey: Survey, plan: Path | None, dry_run: bool) -> dict[str, Any]:
    return {
        "plan": plan and str(plan),
        "files": [],
        "sections": [],
        "left_alone": [{"file": file, "message": reason} for file, reason in survey.left_alone.items()],
        "mistakes": [],
        "obstacle": "",
        "dry_run": dry_run,
        "rebuild": None,
        "replay": None,
    }


def _start(survey: Survey, dry_run: bool, json: bool) -> None:
    text = blank_plan.blank_plan(survey)
    path = None if dry_run else _save(survey, text)
    if json:
        print_json(_as_json(survey, path, dry_run) | {"text": text})
        return
    if path is None:
        say_block(text.rstrip())
        return
    _print_left_alone(survey)
    files = plural(len(survey.documents), "instruction file")
    say(f"Wrote {_shown(path)}, a plan for {files}. Nothing else has changed.")
    if count := sum(not one.doubt for found in survey.corrections.values() for one in found):
        say(f"It has {plural(count, 'correction')} of entries, whose text is in the files again. All else stays.")
    installed = headless.installed()
    if installed and _is_in_terminal():
        agent = next((name for name in installed if SETUPS[name].is_in_project(survey.tree.root)), installed[0])
        question = f"Have {SETUPS[agent].title} fill it in? It is sent the files, and can write and run nothing."
        if typer.confirm(question):
            _apply(survey, _ask_agent(survey, agent), dry_run, json)
            return
    say("Next, choose what moves:", bold=True)
    say(f"  jit adopt --agent {(installed or list(headless.AGENTS))[0]}    has your agent choose, and applies that")
    say(f"  jit adopt --plan {_shown(path)}    applies it, once you have filled it in as its head says")


def _save(survey: Survey, text: str) -> Path:
    path, earlier = blank_plan.save(survey.tree.root, text)
    if earlier:
        _aside(f"The plan that had been filled in is now {_shown(earlier)}.")
    return path


def _ask_agent(survey: Survey, agent: str) -> Path:
    title = SETUPS[agent].title
    _aside(f"Asking {title} to fill in the plan. That can take a few minutes.")
    answer = fill_in(survey, blank_plan.blank_plan(survey), agent, _aside)
    path = _save(survey, f"{blank_plan.head()}\n\n{answer}")
    _aside(f"The plan that {title} made is in {_shown(path)}.")
    return path


def _apply(survey: Survey, path: Path, dry_run: bool, json: bool) -> None:
    try:
        plan = read_plan(user_files.read(path).text, survey)
        adoption = adopt.work_out(survey, plan)
    except BadPlan as bad:
        _refuse(bad, path, _as_json(survey, path, dry_run) if json else None)
    for file in plan.applied:
        survey.left_alone[file] = "Its text has moved already. To apply the plan anew, run `jit adopt --undo` first."
    result = _as_json(survey, path, dry_run)
    result |= rehearse(adoption) | {"files": _changed_files(adoption), "obstacle": adopt.obstacle(adoption)}
    if not json:
        _print_report(adoption, result)
    if adoption.placed and not dry_run:
        if not (json or result["obstacle"]) and _is_in_terminal() and not typer.confirm("Apply it?", default=True):
            say(f"Nothing was changed. Edit the plan, and run `jit adopt --plan {_shown(path)}`.")
            return
        notice = adopt.carry_out(adoption)
        result["rebuild"] = building.rebuild(survey.tree)
        result["rebuild"]["hooks"] += [notice] if notice else []
    if json:
        print_json(result)
    elif result["rebuild"]:
        building.print_problems(result["rebuild"], ("error",))
        _print_next_steps(adoption, path)
    elif not adoption.placed:
        say("Nothing is to move, so nothing was changed.")
    elif result["obstacle"]:
        say(f"This was a dry run, and a real one would stop. {result['obstacle']}", "yellow")
    else:
        say("This was a dry run. Nothing was changed.")


def _refuse(bad: BadPlan, path: Path, result: dict[str, Any] | None) -> NoReturn:
    if result is not None:
        print_json(result | {"mistakes": [{"line": line, "message": text} for line, text in bad.mistakes]})
    for line, text in bad.mistakes:
        _aside(f"{_shown(path)}:{line}: {text}")
    again = f"Mend it, and run `jit adopt --plan {_shown(path)}`."
    fail(f"The plan has {plural(len(bad.mistakes), 'mistake')}, so nothing was changed. {again}")


def _changed_files(adoption: adopt.Adoption) -> list[dict[str, Any]]:
    return [
        {
            "file": file,
            "before": len(document.text.encode()),
            "after": len(adoption.remains[file].encode()),
            "entries": [one.entry.file for one in adoption.placed if file in one.entry.origin.files],
        }
        for document in adoption.survey.documents
        for file in document.files
        if file in adoption.remains
    ]


def _print_left_alone(survey: Survey) -> None:
    for file, reason in survey.left_alone.items():
        say(f"Left alone: {file}: {reason}", "yellow")


def _print_report(adoption: adopt.Adoption, result: dict[str, Any]) -> None:
    survey, sections, commits = adoption.survey, result["sections"], len(result["replay"]["commits"])
    if sections:
        rows = [
            (row["from"], Path(row["entry"]).name, row["place"], f"{row['bytes']:,}", f"{row['commits']} of {commits}")
            for row in sections
        ]
        print_table(("Text", "Entry", "Place", "Bytes", "Comes in commits"), rows)
        say()
    for row in result["files"]:
        say(f"{row['file']} goes from {row['before']:,} bytes to {row['after']:,}.")
    if nested := [one for one in adoption.placed if not one.item]:
        titles = " and ".join(dict.fromkeys(SETUPS[host].title for one in nested for host in one.hosts))
        say(f"jit will give {titles} the files of {plural(len(nested), 'subfolder')}. Others load those unaided.")
    for document in survey.documents:
        if document.not_for and document.file in adoption.remains:
            titles = ", ".join(SETUPS[host].title for host in document.not_for)
            say(f"The entries from {document.file} are not for hosts that follow another file: {titles}.")
    _print_left_alone(survey)
    _print_warnings(adoption, sections, commits)
    commit_costs.print_typical_commit(result["replay"])
    say()


def _print_warnings(adoption: adopt.Adoption, sections: list[dict[str, Any]], commits: int) -> None:
    for row in sections:
        for glob in row["idle_globs"]:
            say(f'{row["from"]}: the glob "{glob}" matches no file. Globs start from the project\'s root.', "yellow")
        for line in row["dropped"]:
            say(f"{row['from']} corrects {row['entry']}, which loses this line: {shorten(line, 200)}", "yellow")
    for document in adoption.survey.documents:
        text = adoption.remains.get(document.file, document.text)
        if notice := export.cut_off_notice(adoption.survey.tree, document.file, text):
            say(notice, "yellow")
        if document.file in adoption.remains and (numbers := adopt.pointing_lines(document)):
            lines = f"{document.file}:{','.join(map(str, numbers))}"
            say(f'{lines}: words such as "see below" may now point at text that has moved. Reword them.', "yellow")
    common = [row for row in sections if row["place"] == MOVE and row["commits"] >= _MOSTLY * commits > 0]
    if common:
        say(f"Most commits get {len(common)} of these entries, which therefore save only on other kinds of work.")


def _print_next_steps(adoption: adopt.Adoption, plan: Path) -> None:
    root = adoption.survey.tree.root
    say(f"Wrote {plural(len(adoption.placed), 'entry')} into {project_path(f'*/{LAYER}/')}. They are yours to edit.")
    say(f"Read the diff, delete {_shown(plan)}, and commit. `jit adopt --undo` puts the text back, also later.")
    say("Run `jit check` too: it names paths in the moved text that do not exist, and with --strict it fails on them.")
    if not any(setup.registration(root, root).exists for setup in SETUPS.values()):
        say("Now run `jit init`. Until its hooks are there, an agent has to look these entries up by itself.", "yellow")


def _undo(tree: Tree, dry_run: bool, json: bool) -> None:
    undoing = undo_adoption(tree, dry_run)
    report = None if dry_run else building.rebuild(tree)
    if json:
        changes = {"restored": list(undoing.texts), "removed": undoing.removed, "kept": undoing.kept}
        changes["doubts"] = undoing.doubts
        print_json(changes | {"dry_run": dry_run, "rebuild": report})
        return
    for file, text in undoing.texts.items():
        say(f"{file} {'would get' if dry_run else 'has'} its text back ({len(text.encode()):,} bytes).")
    say(f"{'Would remove' if dry_run else 'Removed'} {plural(len(undoing.removed), 'entry')}.")
    for file in undoing.kept:
        say(f"Kept {project_path(file)}: someone has changed what it does, or its instruction file is gone.", "yellow")
    for doubt in undoing.doubts:
        say(doubt, "yellow")
    if report:
        building.print_problems(report, ("error",))
    if undoing.kept and not undoing.removed:
        fail("Nothing was undone. Copy the text of those entries to where it belongs, and delete them.")
