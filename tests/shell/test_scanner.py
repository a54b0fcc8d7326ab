"""Real bash is the oracle. Lines come from a grammar whose only programs are stubs that record their arguments."""

import gc
import random
import shutil
import subprocess
import weakref

from jit_context.shell.line import Line

STUBS = ("alpha", "beta", "gamma")
WORDS = [
    *("plain", "--flag", "-x", "a=b", "a/b.c", "x#y", "''", "{p,q}r", "é", "done", "!x", "\\#"),
    *(
        "'one two'",
        '"one two"',
        "one\\ two",
        "sp\\\nlit",
        "\"a\"'b'c",
        "'a;b|c&d'",
        '"it\'s"',
        "'say \"hi\"'",
        "'$(no)'",
    ),
    *('"a\\"b\\$c\\d"', "$'a\\tb\\x41\\''", "$v", '"$v"', '"x${v}y"', "p$v", "${unset:-fallback}", '"${list[@]}"'),
    *("$(echo in ner)", '"$(echo in ner)"', "`echo tick`", '"$(cat <<\'E\'\nit\'s "a" (note\nE\n)"'),
]


def some_command(chance, depth):
    simple = " ".join([chance.choice(STUBS), *chance.choices(WORDS, k=chance.randint(0, 3))])
    if not depth:
        return simple + chance.choice(["", "", " 2>&1", " >/dev/null", " <<< 'beta no'"])
    a, b = some_command(chance, depth - 1), some_command(chance, depth - 1)
    quoted = "'" + f"v='u w'; list=(l m); {a}".replace("'", "'\\''") + "'"
    end = f"END{depth}"
    return chance.choice(
        [
            *(
                f"{a}; {b}",
                f"{a} && {b}",
                f"{{ {a}; }} | {{ {b}; }}",
                f"{a} # gamma no\n{b}",
                f"{a} &&\n {b}",
                f"( {a} )",
            ),
            *(f"if {a}; then {b}; fi", f"for i in 1; do {a}; done", f"while {a}; do {b}; break; done"),
            *(
                f"case x in y|x) {a};; esac",
                f'out="$( {a} )"',
                f": $( {a} )",
                f"cat <( {a} )",
                f"[[ a < b && -n c ]] && {a}",
            ),
            *(f"bash -c {quoted}", f"eval {quoted}", f"echo {quoted} | bash", f"A=1 env B=2 timeout 9 {simple}"),
            f"{{ cat <<'{end}' 2>&1 | tail -n 1\nalpha no\n{end}\n{a}; }}",
            f"{{ bash <<'{end}'\nv='u w'; list=(l m); {simple}\n{end}\n}}",
            f"{{ cat <<-{end}\n\tbeta no $({chance.choice(STUBS)} yes)\n\t{end}\n}}",
            f"(( 1 << 2 )); : $((1 + (2))); {a}",
        ]
    )


def test_the_scanner_finds_the_commands_that_bash_runs(tmp_path):
    for name in STUBS:
        (tmp_path / name).write_text(
            f'#!/bin/sh\nline={name}; for word; do line="$line%$word"; done\nprintf "%s@" "$line" >> "$RECORD"\n'
        )
        (tmp_path / name).chmod(0o755)
    for name in ("bash", "cat", "tail", "env", "timeout"):
        (tmp_path / name).symlink_to(shutil.which(name))
    chance = random.Random(4)
    for number in range(250):
        text = f"v='u w'; list=(l m); {some_command(chance, number % 4)}"
        record = tmp_path / f"record{number}"
        record.touch()
        environment = {"PATH": str(tmp_path), "RECORD": str(record)}
        done = subprocess.run(
            [tmp_path / "bash", "-c", text], env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        line = Line(text, str(tmp_path))
        found = [
            "%".join(run.words[run.roles.starts[-1] :]) for run in line.runs if run.name in STUBS and not run.inside
        ]
        assert (done.stderr, line.failure) == (b"", ""), text
        assert sorted(found) == sorted(record.read_text().split("@")[:-1]), text


def test_no_line_crashes_the_pipeline(project):
    project.jit("layers", "add", "git-safety", "destructive", "secrets", "hazards", "publish-guard")
    project.entry("tools/plain", "tool: Bash\nmatch: -f git x\nforbid: -a b|--c*\nafter: '*'\nuntil: x")
    pieces = [
        *" \n\t'\"`\\$(){}[]<>|&;#=!*-~\0",
        "$(",
        "${",
        "<<",
        "<<E\n",
        "\nE\n",
        "$((",
        "$'",
        " x ",
        "a=",
        "$a",
        "''",
        " -f ",
    ]
    pieces += [
        f"{word} "
        for word in ("git", "commit -m", "sh -c", "for a in", "do", "done", "case", "esac", "if", "fi", "xargs")
    ]
    pieces += [
        f"{word} "
        for word in ("echo", "printf", "cd", "find -exec", "sed -i", "gh api", "[[", "]]", "export", "f()", "--")
    ]
    chance = random.Random(5)
    verdicts = {project.verdict("".join(chance.choices(pieces, k=chance.randint(1, 12)))) for _ in range(2500)}
    assert "none" in verdicts


def test_a_line_is_freed_without_the_garbage_collector():
    gc.disable()
    try:
        line = weakref.ref(Line("cd src && echo $(git status) > out.txt", "/shop"))
        assert line() is None
    finally:
        gc.enable()
