import pytest

import jit_context


def problems(project, frontmatter):
    project.entry("tools/rule", f"{frontmatter}\nmode: block".replace("ROOT", str(project.root)))
    return [problem for problem in jit_context.rebuild(project.root)["problems"] if problem["level"] != "note"]


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("tool: Bash\nmatch: git push --force\nunless: --force", "`git push --force` (unless: --force)"),
        ("tool: Bash\nmatch: ~^(npm|yarn) add\nunless: ~.*", "(unless: .*)"),
        ("tool: Bash\nmatch: git push\nforbid: --force\nunless: force", "`git push --force`"),
        ("tool: Bash\nmatch: pytest -q\nrequire: -q", "satisfies require"),
        ('tool: Bash\nmatch: "git push --force  # rewrites history"', "rewrites history"),
        ("tool: Bash\nmatch: git push -f; git reset --hard\nfires: git reset --hard", "its examples"),
        ("tool: Bash\nmatch: [npm install, yarn add]\nunless: yarn", "`yarn add`"),
        ("tool: Edit\nglobs: gen/, !gen/**", "Edit with `gen/example.txt`"),
        ("tool: Edit\nglobs: gen/\nunless: gen", "(unless: gen)"),
        ("tool: Edit\nglobs: ROOT/gen/", "Edit with"),
        ("tool: Edit\nmatch: ROOT/gen/", "Edit with"),
        ("tool: Read\nfield: content\nmatch: password", "Read with `password`"),
        ("tool: Edit\nfield: published\nmatch: Co-authored", "Edit with"),
        ("tool: WebFetch\nmatch: example.com\nglobs: docs/", "touches nothing"),
        ("tool: Bash\nmatch: git commit\nafter: src/**\nunless: commit", "(unless: commit)"),
        ("tool: Write\ncommand: rm -r\nglobs: data/\nunless: data", "(unless: data)"),
        ("tool: Bash\ncommand: git push\nunless: push", "(unless: push)"),
        ("tool: WebFetch\nmatch: example.com\ncommand: curl", "curl"),
        ("tool: Edit\nglobs: gen/, !gen/**\ncontains: DO NOT EDIT", "Edit with"),
    ],
)
def test_a_rule_that_cannot_refuse_its_own_example_is_announced(project, rule, said):
    (problem,) = problems(project, rule)
    assert problem["announced"] and "its own example" in problem["message"] and said in problem["message"]


@pytest.mark.parametrize(
    "rule",
    [
        "tool: Bash\nmatch: ~.*",
        "tool: *\nmatch: password",
        "tool: *\nglobs: gen/",
        "tool: *\nfield: content\nmatch: password",
        "tool: Bash\nmatch: --no-verify",
        "tool: Bash\nmatch: AWS_PROFILE=prod",
        "tool: Bash\nmatch: export AWS_SECRET",
        "tool: Bash\nmatch: | sh",
        "tool: Bash\nmatch: >> ~/.bashrc",
        "tool: Bash\nmatch: echo $TOKEN",
        "tool: Bash\nmatch: cd ..",
        "tool: Bash\nmatch: git commit -m 'work in progress'",
        "tool: Bash\nmatch: git push\nunless: ~^git push$",
        "tool: Bash\nmatch: pytest\nforbid: --cov*",
        "tool: Bash\nmatch: ~^(npm|yarn|pnpm) add\nunless: [~^npm, yarn]",
        "tool: Bash\nmatch: ~git commit.*#[0-9]+",
        'tool: Bash\nmatch: ~DROP TABLE "users"',
        "tool: Bash\nmatch: ~curl.*\\|\\s*(ba)?sh\\b",
        "tool: Bash\nmatch: ~rm (?=.*-r)(?!.*-i)",
        "tool: Bash\nmatch: ~^git add [^ ]+$\nglobs: *.pem",
        "tool: Bash\nmatch: git add\nglobs: *.pem, !test/",
        "tool: Bash\nglobs: ~/.ssh/",
        "tool: Bash\nfield: content\nmatch: password",
        "tool: Bash\nfield: published\nmatch: ~^WIP",
        "tool: Edit\nglobs: **, !*.md, !*.txt",
        "tool: Edit\nglobs: /etc/**",
        "tool: Edit\nglobs: ./gen/*.[ch]",
        "tool: Edit\nglobs: *.md\nunless: example",
        "tool: Edit\nmatch: ~^/",
        "tool: Edit\nmatch: ~^\\.\\./",
        "tool: Edit\nmatch: ~/.ssh/",
        "tool: Edit\nglobs: gen/\ncommand: sed",
        "tool: Read\nglobs: .env\ncommand: [cat, ~^(less|more) ]",
        "tool: Write\ncommand: git restore",
        "tool: Write\ncommand: find -delete\nglobs: ../**\nscope: named",
        "tool: Bash\nmatch: git push\ncommand: sudo",
        "tool: Bash\nmatch: --force\ncommand: git push",
        "tool: Bash\nmatch: ~^git [a-z]+ -f$\ncommand: git push",
        "tool: Bash\ncommand: git add\nglobs: *.pem",
        "tool: Bash\nmatch: git add\ncontains: PRIVATE KEY",
        "tool: Edit\ncontains: DO NOT EDIT",
        "tool: MultiEdit|apply_patch\nglobs: gen/",
        "tool: apply_patch\nglobs: gen/",
        "tool: NotebookEdit\nfield: content\nmatch: password",
        "tool: Grep\nglobs: .env*",
        'tool: Write\nfield: content\nmatch: getenv("AWS_KEY")\nglobs: *.py',
        "tool: WebFetch\nmatch: ~^http:",
        "tool: Bash\nmatch: git commit\nbranch: main",
        "tool: Bash\nmatch: [git stash {drop,clear}, gcloud * delete, aws * delete-*]",
        "tool: Bash\nmatch: git push --help",
        "tool: Bash\nmatch: git clean -n",
        "tool: Edit\nglobs: ../**",
        "tool: Bash\nmatch: curl | eval",
        "tool: Skill\nmatch: deploy",
        "tool: mcp__github__*\nmatch: ~.*",
        "tool: mcp__files__*\nglobs: gen/",
        "tool: Bash\nmatch: psql\nconfirm: Does it delete data?",
    ],
)
def test_a_rule_that_can_fire_raises_no_alarm(project, rule):
    assert problems(project, rule) == []


@pytest.mark.parametrize("rule", ["tool: Edit\nglobs: ~/.ssh/", "tool: WebFetch"])
def test_a_rule_that_has_no_file_to_look_into_is_announced(project, rule):
    (problem,) = problems(project, f"{rule}\ncontains: KEY")
    assert problem["announced"] and "never fires: `contains`" in problem["message"]


def test_a_choice_in_a_command_may_hold_spaces(project):
    assert problems(project, "tool: Bash\nmatch:\n  - git {stash drop, reset --hard}") == []
    assert [project.verdict(f"git {rest}") for rest in ("stash drop", "reset --hard", "stash")] == [
        "deny",
        "deny",
        "none",
    ]


def test_a_dead_rule_is_told_once_and_still_refuses_what_it_did(project):
    problems(project, 'tool: Bash\nmatch: "git stash # later"')
    reply = project.bash("git stash '#' later")
    assert reply.decision == "deny" and "rule.md:3: This rule does not refuse its own example" in reply.message
    assert project.bash("ls").raw == {}
    project.jit("rebuild", "--strict", status=1)


def test_among_many_rules_one_that_passed_is_tried_again_when_it_changes(project):
    for number in range(120):
        project.entry(f"tools/r{number}", f"tool: Bash\nmatch: tool{number}\nmode: block")
    assert problems(project, "tool: Bash\nmatch: make") == []
    assert [len(problems(project, "tool: Bash\nmatch: make\nunless: make")) for _ in range(2)] == [1, 1]
