from typing import Annotated, Any

import typer

from jit_context.cli import building, commit_costs
from jit_context.cli.output import Base, Json, plural, print_json, print_table, say
from jit_context.hosts.setups import SETUPS
from jit_context.index.tree import Tree
from jit_context.insight.commit_replay import replay_commits
from jit_context.insight.snapshot import Snapshot
from jit_context.model.entry import project_path
from jit_context.sources.instructions.adopt import LAYER, Move, Plan, carry_out, make_plan
from jit_context.sources.instructions.repository import Repository
from jit_context.sources.manual import project_root

_COMMITS_FOR_PROOF = 30
_EXPECTED_SHARE = 0.6  # of the context that a commit cost before


def command(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan, and write nothing.")] = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Move AGENTS.md and its kin into entries, and show what that saves.

    It takes every such instruction file that git tracks. Commit them first, so that git can undo it.
    """
    tree = Tree(project_root(base))
    plan = make_plan(tree, Repository(tree.root))
    report = proof = None
    if not dry_run:
        carry_out(tree, plan)
    if plan.moves and not dry_run:
        report = building.rebuild(tree)
        proof = replay_commits(Snapshot(tree.root), _COMMITS_FOR_PROOF)
    if json:
        print_json(_as_json(plan) | {"dry_run": dry_run, "rebuild": report, "replay": proof})
        return
    _print_plan(plan, dry_run)
    if report and proof:
        building.print_problems(report, ("error",))
        _print_next_steps(tree)
        _explain_small_saving(proof["median"]["share"])
        commit_costs.print_typical_commit(proof)
    elif plan.obstacle:
        say(f"This was a dry run, and a real one would stop. {plan.obstacle}", "yellow")
    elif plan.moves:
        say("This was a dry run. Nothing was written.")


def _sizes(move: Move, is_written: bool) -> tuple[int, int]:
    after = move.original.path.stat().st_size if is_written else len(move.original.encoded(move.remains))
    return len(move.original.encoded(move.original.text)), after


def _as_json(plan: Plan) -> dict[str, Any]:
    return {
        "files": [{"file": move.file, "entries": move.entries} for move in plan.moves],
        "rules": [{"entry": file, "title": title} for file, title in plan.rules.items()],
        "left_alone": [{"file": file, "message": reason} for file, reason in plan.left_alone.items()],
        "obstacle": plan.obstacle,
    }


def _print_plan(plan: Plan, dry_run: bool) -> None:
    if not plan.moves and plan.left_alone:
        say("There is nothing to take in, apart from what is left alone. Nothing was written.")
    elif not plan.moves:
        say("There is nothing to take in: the instruction files hold only duties and pointers. Nothing was written.")
    elif dry_run:
        for move in plan.moves:
            before, after = _sizes(move, is_written=False)
            index = ", and gets an index of the entries" if move.file in plan.to_index else ""
            say(f"{move.file} would go from {before:,} bytes to {after:,}{index}.")
            for file in move.entries:
                say(f"  {file}")
    else:
        rows = [
            (move.file, *(f"{size:,}" for size in _sizes(move, is_written=True)), len(move.entries))
            for move in plan.moves
        ]
        print_table(("File", "Bytes before", "Bytes now", "Entries"), rows)
    for file, reason in plan.left_alone.items():
        say(f"Left alone: {file}: {reason}", "yellow")
    if plan.rules:
        say()
        say(f"{plural(len(plan.rules), 'rule')} drafted from duties, in shadow mode, which only logs:", bold=True)
        for file, title in plan.rules.items():
            say(f"  {title} ({file})")
        say("`jit stats` shows how often they would have refused. To enforce one, take `shadow` out of its mode.")
    if plan.moves:
        say()


def _print_next_steps(tree: Tree) -> None:
    say(f"Read the entries in {project_path(f'*/{LAYER}/')}. They are yours to edit. Commit them with the files above.")
    if not any(setup.registration(tree.root, tree.root).exists for setup in SETUPS.values()):
        say("Now run `jit init`. Until its hooks are there, an agent has to look these entries up by itself.", "yellow")
    say()


def _explain_small_saving(share: float | None) -> None:
    if share is not None and share > _EXPECTED_SHARE:
        say(
            "This saves less than usual. Small files, lists of rules, and whatever says never, always, must or do not"
            " are always given. To save more, move those that only some tasks need into their topic's entry."
        )
        say()
