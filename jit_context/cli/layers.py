"""`jit layers`: list, add, update and remove layers."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from jit_context import user_files
from jit_context.cli import building
from jit_context.cli.building import print_changes
from jit_context.cli.output import Base, Json, find_tree, plural, print_json, print_table, say
from jit_context.errors import JitError
from jit_context.index.tree import Tree
from jit_context.insight.past_stops import DAYS, PastStops, RuleStops, past_stops
from jit_context.judge.jev.consent import mode_for
from jit_context.model.entry import ASK, LOSES_WORK, NOT_SCRATCH, SHOWS_SECRET
from jit_context.runtime import trees
from jit_context.sources.instructions import export
from jit_context.sources.layers import copying, record
from jit_context.sources.layers.copying import Outcome
from jit_context.sources.layers.source import describe, fetch

command = typer.Typer()

_FACTS_IN_WORDS = {
    LOSES_WORK: "work would have been lost",
    SHOWS_SECRET: "a secret would have been shown",
    NOT_SCRATCH: "it was not in a scratch place",
}

Sources = Annotated[
    list[str], typer.Argument(metavar="SOURCE...", help="A ready-made layer's name, a folder, or a git URL.")
]
Revision = Annotated[str, typer.Option("--rev", "--revision", metavar="REV", help="A branch, a tag or a commit.")]
Subfolder = Annotated[str, typer.Option("--subfolder", "--path", metavar="DIR", help="Where in the source it is.")]
Name = Annotated[str, typer.Option("--name", metavar="NAME", help="What to call it. By default, its folder's name.")]


@command.callback(invoke_without_command=True)
def show(context: typer.Context, base: Base = None, json: Json = False) -> None:
    """List, add, update and remove ready-made or shared sets of entries.

    Each set is a *layer*: a folder of ordinary entries, which you can edit and commit.
    """
    context.obj = base
    if context.invoked_subcommand:
        return
    layers = copying.catalogue(trees.nearest(str(base or ".")))
    if json:
        print_json({"layers": layers})
    else:
        rows = ([layer["name"], layer["entries"], _how_added(layer), layer["about"]] for layer in layers)
        print_table(("Layer", "Entries", "Added", "What it does"), rows)
        say("Add one with `jit layers add NAME`, or give that a folder or a git URL.")


def _how_added(layer: dict[str, Any]) -> str:
    if not layer["added"]:
        return ""
    return "in shadow" if layer["shadow"] else "yes"


@command.command()
def add(
    context: typer.Context,
    sources: Sources,
    revision: Revision = "",
    subfolder: Subfolder = "",
    name: Name = "",
    shadow: Annotated[bool, typer.Option("--shadow", help="Only log what the rules would do.")] = False,
    restore: Annotated[bool, typer.Option("--restore", help="Bring back the entries that were deleted.")] = False,
    base: Base = None,
) -> None:
    """Copy a layer in, as ordinary entries. Those that you have edited are kept.

    It ends with what the layer's rules would have stopped in your sessions of the last 30 days.
    """
    if len(sources) > 1 and (revision or subfolder or name):
        raise JitError("--rev, --subfolder and --name are about one source. Add each with a command of its own.")
    tree = find_tree(base or context.obj)
    with user_files.locked(tree.root):
        added = record.read(tree)
        fetched = []
        for source in sources:
            layer = describe(source, tree, added, revision, subfolder, name)
            layer.shadow = shadow
            added[layer.name] = layer
            fetched.append(fetch(layer, tree.root))
        for layer, contents in fetched:
            from_scratch = restore or copying.is_wholly_deleted(tree, layer.name)
            _print_outcome(copying.copy_in(tree, layer, contents, from_scratch))
        building.print_problems(_rebuild(tree), ("error",))
    layers = [layer for layer, _ in fetched]
    _warn_if_jev_is_needed(tree, layers)
    _print_past_stops(past_stops(tree, [layer.folder for layer in layers]))


@command.command()
def update(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all.")] = None,
    base: Base = None,
    json: Json = False,
) -> None:
    """Move each added layer to its source's newest text, and say what changed. Exits 1 if one cannot be fetched."""
    tree = find_tree(base or context.obj)
    context.with_resource(user_files.locked(tree.root))
    added = record.read(tree)
    for name in names or []:
        if name not in added:
            raise JitError(f'No layer called "{name}" is added here. `jit layers` lists them.')
    outcomes, failures = [], {}
    for name in names or added:
        try:
            outcomes.append(copying.copy_in(tree, *fetch(added[name], tree.root, move_pin=True)))
        except JitError as error:
            failures[name] = str(error)
    if not json:
        for outcome in outcomes:
            _print_outcome(outcome)
        for name, failure in failures.items():
            say(f"{name}: {failure}", "red")
    report = _rebuild(tree)
    if json:
        print_json({"layers": list(map(_as_json, outcomes)), "failed": failures, "problems": report["problems"]})
    elif not added:
        say("No layer is added here. Add one with `jit layers add SOURCE`.")
    else:
        building.print_problems(report, ("error",))
        _warn_if_jev_is_needed(tree, [outcome.layer for outcome in outcomes])
    raise typer.Exit(1 if failures else 0)


@command.command()
def remove(
    context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")], base: Base = None
) -> None:
    """Take a layer out again. Entries that you have edited stay, and stay in force."""
    tree = find_tree(base or context.obj)
    context.with_resource(user_files.locked(tree.root))
    failures = []
    for name in names:
        try:
            print_changes(name, copying.remove(tree, name))
        except JitError as error:
            failures.append(str(error))
    building.print_problems(_rebuild(tree), ("error",))
    if failures:
        raise JitError(" ".join(failures))


def _rebuild(tree: Tree) -> dict[str, Any]:
    """Also bring the index in AGENTS.md up to date, if there is one, so that `jit check` has nothing to warn of."""
    report = building.rebuild(tree)
    try:
        report["hooks"] += [f"Updated the index of entries in {file}." for file in export.refresh(tree)]
    except JitError as error:
        report["hooks"].append(f"The index of entries was not updated. {error}")
    return report


def _print_outcome(outcome: Outcome) -> None:
    layer, previous = outcome.layer, outcome.previous
    print_changes(layer.name, outcome.changes)
    if layer.shadow:
        say(f"  It is in shadow, so its rules only log. To enforce them, run: jit layers add {layer.name}")
    if layer.private:
        say(f"  Git ignores {layer.source}, so it ignores this copy too. Your teammates do not get these entries.")
    for file, successors in outcome.held_back.items():
        say(f"  held back {_names(successors)}, which would overrule your edit of {file}.", "yellow")
        say(f"    To take the source's text, delete your copy and run: {_restore_command(layer)}", "yellow")
    for file, successors in outcome.overlaps.items():
        say(f"  The source has moved some or all of {file} to {_names(successors)}.", "yellow")
        say("    Your edited copy applies as well. Make your edit there too, or it may have no effect.", "yellow")
    if previous and previous.commit and layer.commit and previous.pin != layer.pin:
        say(f"  moved from {previous.pin} to {layer.pin}")
    elif layer.commit:
        say(f"  at {layer.pin}")
    if previous:
        _print_differences(outcome)
    for file in outcome.deleted:
        say(f"  {file} stays deleted")
    if outcome.deleted:
        say(f"  To bring those back: {_restore_command(layer)}")
    for file, why in outcome.left_out.items():
        say(f"  left out {file}: {why}", "yellow")


def _restore_command(layer: record.Layer) -> str:
    return f"jit layers add {layer.name} --restore" + (" --shadow" if layer.shadow else "")


def _print_differences(outcome: Outcome) -> None:
    """Name each file once, and those that refuse less first."""
    refusals = outcome.refusals
    if refusals.gone:
        say(f"  {plural(len(refusals.gone), 'refusal')} went:", "red", bold=True)
    for file, fate in refusals.gone.items():
        say(f"    {file} {fate}", "red")
    for file in refusals.changed:
        say(f"  changed {file}: it refuses other calls than before. Check that none is lost.", "yellow")
    for file, successors in refusals.replaced.items():
        say(f"  replaced {file} with {_names(successors)}. Check that no refusal is lost.", "yellow")
    told = {*refusals.gone, *refusals.changed, *refusals.replaced}
    for file in outcome.changes.removed:
        if file not in told:
            say(f"  removed {file}")
    for file in outcome.changes.written:
        if file not in told:
            verb = "added" if file in outcome.new else "changed"
            say(f"  {verb} {file}" + (": a new refusal" if file in refusals.new else ""))


def _names(files: list[str]) -> str:
    return ", ".join(file.rpartition("/")[2] for file in files)


def _as_json(outcome: Outcome) -> dict[str, Any]:
    return {
        "name": outcome.layer.name,
        **outcome.layer.origin,
        "previous": outcome.previous.origin if outcome.previous else None,
        **asdict(outcome.changes),
        "new": outcome.new,
        "deleted": outcome.deleted,
        "left_out": outcome.left_out,
        "held_back": outcome.held_back,
        "overlaps": outcome.overlaps,
        "refusals": asdict(outcome.refusals),
    }


def _warn_if_jev_is_needed(tree: Tree, layers: list[record.Layer]) -> None:
    asking = [id for dimension in ("tools", "replies") for id in tree.listed(dimension, "asks")]
    if mode_for(tree) == "off" and any(f"/{layer.folder}/" in id for layer in layers for id in asking):
        say(
            "Some of these rules need Jev, which is off. They are not in force until you run `jit jev enforce`.",
            "yellow",
        )


def _print_past_stops(found: PastStops) -> None:
    if not found.sessions:
        return
    tried = f"{plural(found.calls, 'call')} in {plural(found.sessions, 'session')}"
    say()
    if found.is_complete:
        say(f"Tried on your last {DAYS} days in this project: {tried}.", bold=True)
    else:
        say(f"Tried on the latest part of your last {DAYS} days in this project: {tried}.", bold=True)
    if not found.rules:
        say("  These rules would have stopped none.")
    # The certain stops come first, and in each group the most frequent.
    for stops in sorted(found.rules.values(), key=lambda one: (bool(_doubt(one)), -one.by_session.total())):
        say(f"  {stops.entry.file}: {_stops_in_words(stops)}", None if _doubt(stops) else "yellow")
        say(f"    such as: {stops.sample}")
    if any(stops.entry.only_if for stops in found.rules.values()):
        say("How many of the checked calls would have been stopped depends on the disk as it was, which is not known.")
    if found.rules:
        say("If a rule is in your way, edit or delete its file. Updates leave that as it is.")
    if not found.is_complete:
        say(f"`jit replay --since {DAYS}d` goes through all of them.")


def _stops_in_words(stops: RuleStops) -> str:
    count, sessions = stops.by_session.total(), plural(len(stops.by_session), "session")
    if stops.entry.dimension == "replies":
        verb, noun = "sent back", "reply"
    else:
        verb, noun = "asked about" if stops.action == ASK else "refused", "call"
    if doubt := _doubt(stops):
        return f"would have checked {plural(count, noun)} in {sessions}, and {verb} one only if {doubt}"
    return f"would have {verb} {plural(count, noun)} in {sessions}"


def _doubt(stops: RuleStops) -> str:
    """Return the condition that could not be tried, or "" if all were."""
    if stops.entry.only_if:
        return _FACTS_IN_WORDS.get(stops.entry.only_if, f"`{stops.entry.only_if}` had held")
    return "Jev had agreed" if stops.entry.confirm else ""
