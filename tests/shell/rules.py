"""One rule for each kind of act, for tables of commands. The verdicts are model-labelled, and nothing is run."""

RULES = {
    "pushes": "tool: Bash\nmatch: git push --force",
    "removes": "tool: Write\ncommand: [rm -r]\nglobs: [data, data/]",
    "reads": "tool: Read\nglobs: [.env]",
    "writes": "tool: Edit|Write\nglobs: [gen/]",
}


def cases(text):
    """Each starts at the margin. Its later lines are indented by four spaces."""
    return [case.replace("\0", "\n") for case in text.strip().replace("\n    ", "\0").split("\n")]


def refused(project, rules, commands, tool="Bash"):
    for path in (".env", "gen/client.ts", "data/orders.db", "src/cart.py"):
        project.write(path)
    for number, rule in enumerate(rules):
        project.entry(f"tools/rule-{number}", f"{rule}\nmode: block")
    results = [project.evaluate("PreToolUse", tool_name=tool, tool_input={"command": one}) for one in commands]
    return [one for one, result in zip(commands, results, strict=True) if result["verdict"] == "deny"]
