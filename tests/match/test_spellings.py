import random
import re

import pytest

from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.patterns import compile_match
from jit_context.hosts.registry import read_event
from jit_context.index.pattern import fold
from jit_context.index.table import Table, holds_needs
from jit_context.match.parsed_call import ParsedCall
from jit_context.shell.programs import TABLE, look_up

ROWS = re.findall(r"(?:^| )\[([^\[\]*]+)\]", TABLE, re.M)


@pytest.mark.parametrize(
    ("rule", "refused", "passed"),
    [
        ("match: git push -f", "git push --force", "git push --follow-tags"),
        ("match: git commit --no-verify", "git commit --no-verif", "git commit --no-ed"),
        ("match: --no-verify", "git commit -n", "git push -n"),
        ("match: git branch\nforbid: --delete", "git branch -D fix", "git branch -M fix"),
        ("match: npm i", "npm add zod", "npm init"),
        ("match: python -m pip install", "pip3.12 install ruff", "pipx install ruff"),
        ("match: docker-compose", "docker-compose up", "docker compose up"),
        ("match: docker container", "docker container rm web", "docker rm web"),
        ("match: pnpm run deploy", "pnpm deploy:prod", "pnpm add deploy"),
        ("match: gcloud * delete", "gcloud sql instances delete shop", "gcloud sql instances delete-backup a"),
        ("match: git push --help", "git push --help", "git push"),
        ("match: helm upgrade\nforbid: --dry-run", "helm upgrade --dry-run", "helm upgrade"),
        ("match: deploy", "./deploy --dry-run", "./deploy --help"),
        ("match: psql", "psql -h db", "psql --version"),
        ("match: left-pad", "npm install left-pad", "npm view left-pad"),
        ("match: cat .env", "cat README.md api/.env", "cat README.md"),
        ("match: DELETE", "psql -c 'delete from a'", "psql -c 'select deleted_at from a'"),
        ("match: curl | python", "python <(curl x)", "curl x | python -m json.tool"),
        ("match: git push\nunless: git push --dry-run -u", "git push -f", "git push -nu"),
        ("match: [git stash drop, 'git clean']", "git clean -f", "git stash"),
        ("match: [git stash drop]", "git stash drop", "git stash"),
        ("match:\n  - git stash {drop,clear}\n  - ~^rm -r", "git stash clear", "git stash pop"),
        ("match: [Tt]ests", "run [Tt]ests", "run Tests"),
        ("match: [skip ci]", "notify [skip ci]", "notify skip ci"),
        ("match: mytool deploy", "wrap " + "mytool x " * 80 + "mytool deploy " + "mytool x " * 80, "mytool x"),
    ],
    ids=lambda value: value[:30],
)
def test_a_rule_holds_in_every_spelling(project, rule, refused, passed):
    project.entry("tools/rule", f"tool: Bash\n{rule}\nmode: block")
    assert [project.verdict(refused), project.verdict(passed)] == ["deny", "none"]


def test_the_table_names_each_program_once_and_every_spelling_leads_to_a_row():
    assert [name for name in set(ROWS) if ROWS.count(name) > 1] == []
    for name in ROWS:
        first, *rest = name.split()
        assert "means" not in look_up(first).descend(rest).traits, name


@pytest.mark.parametrize("rules_at_once", [10, 400], ids=["few rules are scanned", "many are looked up"])
def test_the_index_never_drops_a_rule_that_a_line_matches_in_another_spelling(rules_at_once):
    chance = random.Random(7)
    by_meaning = {}
    for name in ROWS:
        first, *rest = name.split()
        by_meaning.setdefault(tuple(look_up(first).descend(rest).path), []).append(name)
    families = [names for names in by_meaning.values() if len(names) > 1]
    families += [
        ["git push --force", "git push -f", "git push origin +main"],
        ["git reset --hard", "git reset --har"],
        ["--no-verify", "git commit -n"],
        ["pnpm run deploy", "pnpm deploy"],
        ["python -m pip install ruff", "pip3 install black ruff==1"],
        ["cdk destroy", "npx aws-cdk@2 destroy"],
        ["kubectl delete namespace shop", "kubectl delete ns/shop"],
        ["DROP TABLE", "psql -c 'drop /* a */ table b'"],
        ["rm --recursive", "rm -R a", "python -c \"import shutil; shutil.rmtree('a')\"", "cmd /c rd /s a"],
        ["curl | sh", "curl -O a/b.sh; ./b.sh"],
    ]
    pairs = [(rule, line) for names in families for rule in names for line in names]
    matches = 0
    for start in range(0, len(pairs), rules_at_once):
        some = pairs[start : start + rules_at_once]
        patterns = [compile_match(rule)[0] for rule, _ in some]
        writer = IndexWriter()
        for number, pattern in enumerate(patterns):
            writer.add_checked_pattern("subject", pattern, str(number))
        table = Table(writer.render())
        for number, (rule, line) in enumerate(some):
            command = chance.choice(["{}", "sudo {}", "ls;{}|cat", "(/bin/{})"]).format(line)
            payload = {"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash"}
            event = read_event(payload | {"tool_input": {"command": command}})
            call = ParsedCall(event)
            text = fold(call.searchable_command())
            picked = any(
                id == str(number) and holds_needs(text, needs) for id, needs in table.candidates("subject", text)
            )
            if call.commands().find(patterns[number]):
                matches += 1
                assert picked, (rule, command)
    assert matches > 300
