"""Our reader against PowerShell's own parser. `scripts/test-powershell` installs it. The lines are only parsed."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from jit_context.shell.powershell import cmdlets, parser
from jit_context.shell.powershell.parser import parse
from jit_context.shell.syntax import Unparsable
from tests.shell.powershell_cases import ACTS, HARMLESS
from tests.shell.rules import cases

pytestmark = pytest.mark.powershell

PWSH = Path(__file__).parents[2] / ".powershell/bin/pwsh"
SHORT_WORDS = r"""
a .\b\c.txt C:\d\ --force -Recurse -r:$true -n 3 a=b a,b *.ts 'x' 'it''s' "y" "a""b" "a`"b" "a\"
a`;b a'b'c a"b"c 'a'b $v $v.Name $v\a ${v} "$v" "$env:A\b" @v a#b a@b
"""
WORDS = [
    *SHORT_WORDS.split(),
    *["2>&1", ">f", "*>f", "--a=b", '--a="b"', "--", "%", "a>b"],
    *["'a b; c'", '"a | b"', "“a b”", "–Force", "`\n z", "<# c #>", "(inner 1)", "$(inner 2)", '"$(inner "3")"'],
    *["{ inner 4 }", "@(inner 5; inner 6)", "@{ k = inner 7 }", "@'\n it's \"\n'@", '@"\n"$(inner 8)"\n"@', "a , b"],
]
# A command goes in the place of each A and B.
FRAMES = [
    *["A; B", "A\nB", "A\r\nB", "A | B", "A |\n B", "A\n | B", "A && B", "A ||\n B", "A # B", "& A", "$x = A"],
    *["(A).Count", "if (A) { B } else { A }", "if ($x)\n{\nA\n}\nelse\n{\nB\n}", "foreach ($i in A) { B }"],
    *["while (A) { B }", "try { A } catch { B }", "do { A } until (B)", "function f($p) { A }"],
    *["switch (A) { 1 { B } }", "return A", "[int]$x += (A) + 1", "$x.Go((A), 2)", "-not (A) -and\n (B)"],
    *["$x[(A)] = B", "for ($i = 0; A; $i++) { B }"],
]


def ask_powershell(*arguments, given=""):
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    runtime = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}  # so that it needs no ICU library
    done = subprocess.run(
        [PWSH, "-NoProfile", "-NonInteractive", *arguments],
        input=given,
        env=os.environ | quiet | runtime,
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def commands_in(nodes):
    for node in nodes:
        if node.kind == parser.COMMAND:
            yield [spelling(part) for part in node.children if part.kind != parser.REDIRECT]
        yield from commands_in(node.children)


def spelling(node):
    if node.kind == parser.PARAMETER:
        return f"-{node.text}"
    return node.text if node.kind in (parser.BARE, parser.TEXT) else "?"


def disagreements(scripts):
    """Among the scripts that PowerShell accepts, with their number."""
    results = ask_powershell("-File", Path(__file__).with_name("commands_in.ps1"), given=json.dumps(scripts))
    valid = [(script, result["commands"]) for script, result in zip(scripts, results, strict=True) if result["valid"]]
    wrong = []
    for script, theirs in valid:
        try:
            ours = sorted(commands_in(parse(script)))
        except Unparsable as error:
            ours = str(error)
        if ours != sorted(theirs):
            wrong.append((script, ours, sorted(theirs)))
    return wrong, len(valid)


def generated(chance):
    def command():
        return " ".join([chance.choice(["git", "Get-Thing", r".\run.ps1", "7z"]), *chance.sample(WORDS, 3)])

    pieces = [command() if char in "AB" else char for char in chance.choice(FRAMES)]
    return "".join(pieces)


def test_the_cases_have_the_commands_and_words_that_powershell_finds():
    scripts = [script for text in [*ACTS.values(), HARMLESS] for script in cases(text) if "--%" not in script]
    assert disagreements(scripts) == ([], len(scripts))


def test_generated_lines_have_the_commands_and_words_that_powershell_finds():
    chance = random.Random(1)
    wrong, valid = disagreements([generated(chance) for _ in range(2000)])
    assert wrong[:5] == []
    assert valid > 1500


def test_each_alias_that_powershell_has_stands_for_the_same_cmdlet():
    aliases = ask_powershell("-Command", "Get-Alias | Select-Object Name, Definition | ConvertTo-Json")
    ours = [(alias, cmdlets.look_up(alias["Name"]), cmdlets.look_up(alias["Definition"])) for alias in aliases]
    known = [(alias, short, full) for alias, short, full in ours if full]
    assert [alias for alias, short, full in known if short is not full] == []
    assert len(known) > 30
