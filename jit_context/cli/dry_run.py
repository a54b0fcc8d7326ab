from typing import Annotated, Any

import typer

from jit_context.cli import building
from jit_context.cli.output import Base, Json, plural, print_json, say, say_block
from jit_context.cli.rebuild import Strict
from jit_context.compiler.examples import make_event
from jit_context.errors import JitError
from jit_context.index.places import nearest_root
from jit_context.index.tree import label_of
from jit_context.insight.selftest import check_stack
from jit_context.insight.trial import jev_judge, request_for, try_event
from jit_context.insight.whereabouts import project_folder, require_stack, trees_for
from jit_context.judge.jev.consent import mode_for
from jit_context.runtime.indexer import build_all
from jit_context.runtime.stack import Stack

_COLOURS = {
    "refused": "red",
    "asked": "yellow",
    "sent back": "yellow",
    "delivered": "green",
    "suggested": "cyan",
    "ok": "green",
    "failed": "red",
    "broken": "red",
}
_VERDICTS = {
    "mask": "the output is masked",
    "deny": "refused",
    "ask": "the user is asked",
    "send back": "sent back",
    "remind": "context is added",
}


def command(
    prompt: Annotated[str | None, typer.Option(help="Try this prompt.")] = None,
    file: Annotated[str | None, typer.Option(help="Try a call on this path.")] = None,
    tool: Annotated[str | None, typer.Option(help="The tool that is called.")] = None,
    command: Annotated[str | None, typer.Option(help="The command, or another tool's subject.")] = None,
    reply: Annotated[str | None, typer.Option(help="Try this final reply.")] = None,
    edited: Annotated[list[str] | None, typer.Option(help="A path edited earlier. May be repeated.")] = None,
    content: Annotated[str | None, typer.Option(help="The text being written.")] = None,
    output: Annotated[str | None, typer.Option(help="The call's result.")] = None,
    show: Annotated[bool, typer.Option("--show", help="Print what the agent would get.")] = False,
    jev: Annotated[bool, typer.Option("--jev", help="Ask Jev, and show each question and score.")] = False,
    show_request: Annotated[bool, typer.Option("--show-request", help="Print what Jev would be sent.")] = False,
    why: Annotated[str | None, typer.Option(help="Say what kept this entry from firing.", metavar="ENTRY")] = None,
    strict: Strict = False,
    base: Base = None,
    json: Json = False,
) -> None:
    """Show what a prompt, path, call or reply would fire.

    With nothing to try, it checks every entry and runs its examples. It changes no session.
    """
    folder = project_folder(str(base or "."))
    if base:
        folder = nearest_root(folder) or folder  # where a relative path starts
    given = {
        "prompt": prompt,
        "file": file,
        "tool": tool,
        "command": command,
        "reply": reply,
        "content": content,
        "output": output,
    }
    scene = {key: text for key, text in given.items() if text is not None}
    if len(scene) > 1 and scene.keys() & {"prompt", "reply"}:
        raise JitError("Try one thing at a time: a prompt, a reply, or a call.")
    if why is not None and not (why and (scene or edited)):
        raise JitError("--why needs an entry and something to try: jit dry-run --prompt TEXT --why ENTRY.")
    if not scene and not edited:
        raise typer.Exit(_check_all(require_stack(folder), strict, json))
    event = make_event(scene, folder)
    if event is None:
        raise JitError("The host writes such prompts itself, so no entry fires on them.")
    tree = require_stack(folder).main
    if jev and mode_for(tree) == "off":
        raise JitError("Jev is off here, so nothing is sent. Run `jit jev shadow` or `jit jev enforce` first.")
    in_force = trees_for(event, folder)
    request = request_for(in_force, event, edited or []) if show_request else None
    if request is not None and not (jev or json):
        print(request or "Jev would not be asked: nothing here is in doubt.")
        return
    trial = try_event(in_force, event, edited or [], jev_judge(in_force) if jev else None, why or "")
    if json:
        print_json(trial if request is None else trial | {"request": request})
    else:
        if request:
            say_block(request)
        _print_trial(trial, show)
    raise typer.Exit(bool(trial["not_in_force"]) or (strict and building.has_failed(build_all(tree).summary(), True)))


def _check_all(stack: Stack, strict: bool, json: bool) -> bool:
    report = check_stack(stack)
    failed = sum(verdict["verdict"] != "ok" for verdict in report["verdicts"])
    if json:
        print_json(report)
    else:
        for verdict in report["verdicts"]:
            state = "broken" if verdict["verdict"] == "refused" else verdict["verdict"]  # the JSON's released word
            examples = f" ({plural(len(verdict['examples']), 'example')})" if verdict["examples"] else ""
            say(f"{state:8}{verdict['entry']}{examples}", _COLOURS[state])
            for one in verdict["examples"]:
                if not one["passed"]:
                    say(f"        line {one['line']}: {one['key']}: {one['example']}: {one['found']}")
        building.print_problems(report)
        say(f"Checked {plural(len(report['verdicts']), 'entry')}: {failed or 'none'} to fix.", bold=True)
    return bool(failed) or building.has_failed(report, strict)


def _print_trial(trial: dict[str, Any], show: bool) -> None:
    for seen in trial["commands"][:50]:
        say(f"{'command':10}{seen}")
    if trial["unparsed"]:
        say(f"The line is matched as text, because {trial['unparsed']}.", "yellow")
    for hit in trial["hits"]:
        _print_hit(hit, is_prompt=trial["event"] == "prompt")
    for mention in trial["mentions"]:
        say(f"{'mention':10}{mention['entry']}: dismissed as a mention, in {mention['why']}")
    for line in trial["notices"] + trial["not_in_force"]:
        say(line, "yellow")
    for answer in trial.get("why", []):
        say(f"{'why':10}{answer['tree']}{answer['entry']}: {answer['reason']}")
    verdict = "the call waits once, for the agent to read this" if trial["paused"] else _VERDICTS.get(trial["verdict"])
    if verdict:
        say(f"Verdict: {verdict}. The agent gets {trial['bytes']:,} bytes.", bold=True)
    elif trial["context"]:
        say(f"Verdict: entries are only suggested, by name. The agent gets {trial['bytes']:,} bytes.", bold=True)
    elif any(hit["shadow"] and not hit["held_by"] for hit in trial["hits"]):
        say("Verdict: nothing happens. An entry in shadow is only logged.", bold=True)
    else:
        say("Verdict: nothing fires.", bold=True)
    if show and "output" in trial:
        say()
        say_block(trial["output"])
    if show and trial["bytes"]:
        say()
        say_block("\n\n".join(filter(None, [trial["reason"], trial["context"]])))


def _print_hit(hit: dict[str, Any], is_prompt: bool) -> None:
    facts = [f"on {hit['trigger']}"]
    if hit["fit"]:
        facts.append(f"fit {hit['fit']:.2f}")
    elif is_prompt:
        facts.append("sure" if hit["sure"] else "ambiguous")
    if hit["shadow"]:
        facts.append("in shadow")
    if hit["bytes"]:
        facts.append(f"{hit['bytes']:,} bytes")
    say(f"{hit['outcome']:10}{label_of(hit['tree'])}{hit['entry']} ({', '.join(facts)})", _COLOURS.get(hit["outcome"]))
    details = [hit["held_by"], *hit["detail"].split("\n")]
    if hit["question"]:
        answer = "no answer" if hit["score"] is None else f"{hit['score']:.2f}"
        details.append(f"Jev: {hit['question']} -> {answer}")
    for line in filter(None, details):
        say(f"{'':10}{line}")
