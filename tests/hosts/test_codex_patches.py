PATCH = "*** Begin Patch\n*** Add File: {}\n+x\n*** End Patch\n"


def test_a_patch_in_the_shell_reminds_once_and_is_refused_at_once(project):
    project.entry("tools/notes", "tool: Write\nmatch: notes.txt")
    project.entry("tools/generated", "tool: Write\nglobs: gen/\nmode: block")

    def both_reports(path):
        commands = {"Bash": f"apply_patch <<'EOF'\n{PATCH.format(path)}EOF", "apply_patch": PATCH.format(path)}
        return [project.call(tool, {"command": command}, turn_id="1") for tool, command in commands.items()]

    assert ["NOTES" in reply.context for reply in both_reports("notes.txt")] == [False, True]
    assert [reply.decision for reply in both_reports("gen/a.ts")] == ["deny", "deny"]
