"""`mode: mask`, through the real hook."""

import pytest

from jit_context.secrets import MASK_TEXT
from tests.secrets.samples import GITHUB_TOKEN, PASSWORD, VARIABLES

SECRETS = "tool: '*'\nfield: output\nmode: mask\nonly_if: shows-secret"


@pytest.fixture
def shop(project):
    project.write("apps/api/.env", VARIABLES)
    project.entry("tools/secrets", SECRETS)
    return project


def result(project, output, **fields):
    response = {"stdout": output, "stderr": ""}
    return project.call("Bash", {"command": "./report"}, "PostToolUse", tool_response=response, **fields)


def all_that_was_stored(project, home):
    files = [*(project.tree / ".discovery").rglob("*"), *home.rglob("*")]
    return b"".join(file.read_bytes() for file in files if file.is_file()).decode(errors="replace")


def test_a_token_and_a_value_from_the_projects_own_file_are_masked(shop, home):
    reply = result(shop, f"sent {GITHUB_TOKEN}\nlogin failed for {PASSWORD} on claude-3-5-sonnet-20241022")
    assert reply.output["stdout"] == f"sent {MASK_TEXT}\nlogin failed for {MASK_TEXT} on claude-3-5-sonnet-20241022"
    assert "masked GITHUB_TOKEN, a password in a URL" in reply.message
    assert MASK_TEXT in reply.context and "SECRETS" in reply.context
    assert [hit["outcome"] for hit in shop.log("result")[0]["hits"]] == ["masked"]
    for secret in (GITHUB_TOKEN, PASSWORD):
        assert secret not in str(reply) + all_that_was_stored(shop, home)


def test_every_output_is_masked_and_the_agent_is_told_once(shop):
    result(shop, GITHUB_TOKEN)
    again = result(shop, GITHUB_TOKEN)
    assert (again.output["stdout"], again.context) == (MASK_TEXT, "")


def test_ordinary_output_gets_no_reply_and_no_hit_in_the_log(shop):
    assert result(shop, "3 passed").raw == {}
    assert "hits" not in shop.log("result")[0]


def test_a_users_own_patterns_are_masked_and_unless_spares_single_matches(project):
    project.entry(
        "tools/ids", "tool: Bash\nfield: output\nmode: mask\nmatch: ['~CUST-[0-9]+', Acme Ltd]\nunless: CUST-000"
    )
    reply = result(project, "CUST-000 CUST-4711 of Acme Ltd")
    assert reply.output["stdout"] == f"CUST-000 {MASK_TEXT} of {MASK_TEXT}"
    assert "4711" not in str(reply)


def test_a_mask_in_shadow_changes_nothing(project):
    project.entry("tools/secrets", SECRETS.replace("mode: mask", "mode: mask, shadow"))
    assert result(project, GITHUB_TOKEN).raw == {}
    assert project.log("result")[0]["hits"][0]["shadow"]


def test_the_user_is_told_where_the_host_cannot_mask(shop):
    reply = shop.call("Bash", {"command": "./report"}, "PostToolUseFailure", error=f"Exit code 1\n{GITHUB_TOKEN}")
    assert "could not mask GITHUB_TOKEN" in reply.message and GITHUB_TOKEN not in str(reply)


def test_jev_is_shown_the_masked_output(project, jev):
    project.entry("tools/ids", "tool: Bash\nfield: output\nmode: mask\nmatch: ~CUST-[0-9]+")
    project.entry("tools/failed", "tool: Bash\nfield: output\nmatch: failed\nconfirm: Did a payment fail?")
    result(project, "payment failed for CUST-4711")
    assert "payment failed" in str(jev.requests) and "4711" not in str(jev.requests)


def test_the_mask_cannot_be_written_into_a_file(shop):
    shop.write("docs/masks.md", f"You may see {MASK_TEXT}.")
    refused = [
        f"echo 'KEY={MASK_TEXT}' >> a.cfg",
        f"cat > a.cfg <<EOF\nKEY={MASK_TEXT}\nEOF",
        f"sed -i 's/a/{MASK_TEXT}/' a.cfg",
        f"python3 -c \"open('a.cfg', 'w').write('{MASK_TEXT}')\"",
    ]
    passed = [f"grep -F '{MASK_TEXT}' a.cfg", f"echo '{MASK_TEXT} is a mask.' >> docs/masks.md", "echo a > a.cfg"]
    assert [command for command in refused + passed if shop.verdict(command) == "deny"] == refused
    reply = shop.edit("a.cfg", f"KEY={MASK_TEXT}")
    assert reply.decision == "deny" and f"would write {MASK_TEXT} into a.cfg" in reply.reason
    shop.jit("allow")
    assert shop.edit("a.cfg", f"KEY={MASK_TEXT}").decision is None


@pytest.mark.parametrize(
    "command",
    [
        "su - <<EOF\nswordfish\nid\nEOF",
        "ssh web1 <<'EOF'\nsudo -S ls\nswordfish\nEOF",
        "su <<< 'sword>fish'",
        "echo swordfish | sudo -S ls",
        "CODE=swordfish ./deploy --pin swordfish",
        "redis-cli -a swordfish ping",
        "redis-cli AUTH swordfish",
        "zip -P swordfish a.zip a",
        "vault login swordfish",
        "openssl enc -k swordfish",
        "git config user.password swordfish",
        "heroku config:set FOO=swordfish",
        f"curl -H 'X-Id: {GITHUB_TOKEN}' example.com/{PASSWORD} -o {PASSWORD}",
    ],
)
def test_neither_the_log_nor_a_refused_call_holds_a_password(project, home, command):
    project.entry("tools/force", "tool: Bash\nmatch: git push --force\nmode: block")
    assert project.bash(f"{command}\ngit push --force origin main").decision == "deny"
    assert "git" in project.log()[0]["programs"]
    shown = project.jit("allow")
    assert "git push --force origin main" in shown
    stored = shown + all_that_was_stored(project, home)
    assert [word for word in ("sword", GITHUB_TOKEN, PASSWORD) if word in stored.replace("assword", "")] == []
    assert project.bash(f"{command}\ngit push --force origin main").decision is None


def test_a_call_that_an_earlier_release_stored_is_deleted(project, home):
    old = home / ".local/state/jit-context/trees/1f/refused.json"
    old.parent.mkdir(parents=True)
    old.write_text("{}")
    project.start()
    assert not old.exists()
