import json
import socket
import time
from pathlib import Path

import pytest

from jit_context.judge.jev import client
from jit_context.judge.jev.config import Config, config_path
from tests.fake_jev import FakeJev

GUARD = "tool: Bash\nmatch: psql\nconfirm: Does this delete data?\nmode: block"


@pytest.fixture
def shop(project):
    project.entry("vocabulary/billing", "title: Billing\nkeywords: billing, total")
    project.entry("vocabulary/release", "description: Tagging and publishing a release\napplies: It ships something")
    project.entry("vocabulary/search", "description: Tuning the search index\nthreshold: 0.9")
    return project


def test_one_request_confirms_ambiguous_hits_and_finds_judged_entries(shop, jev):
    jev.scores = {"publishing": 0.93, "search index": 0.8}
    reply = shop.prompt("a total mess, ship it")
    assert "RELEASE" in reply.context and "BILLING" not in reply.context and "SEARCH" not in reply.context
    assert reply.message == "jit-context: delivered release.md 0.93"
    (request,) = jev.requests
    assert request["state"] == {"request": "a total mess, ship it"} and len(request["questions"]) == 3
    assert b"RELEASE" not in jev.bodies[0] and b"It ships something" in jev.bodies[0]


def test_sure_hits_and_delivered_entries_cost_no_request(project, jev):
    project.entry("vocabulary/billing", "keywords: billing, total")
    assert "BILLING" in project.prompt("billing").context
    assert project.prompt("the total").raw == {}
    assert jev.requests == []


def test_with_jev_off_only_a_plain_fit_is_delivered_and_guards_are_announced(shop):
    shop.entry("tools/guard", GUARD)
    shop.entry("tools/note", "tool: Bash\nmatch: psql\nconfirm: Is it slow?")
    first = shop.bash("psql")
    assert (
        first.decision is None and "NOTE" in first.context and "not in force: tools/00-manual/guard.md" in first.message
    )
    assert "RELEASE" not in shop.prompt("ship it").context
    context = shop.prompt("tag the release, it is a total mess").context
    assert "RELEASE" in context and "BILLING" in context and "SEARCH" not in context


def test_judged_entries_are_asked_about_once_per_edited_path(shop, jev, tmp_path):
    jev.scores = {"search index": 0.95}
    assert shop.read("src/index.py").raw == {}
    assert "SEARCH" in shop.edit("src/index.py").context
    assert shop.edit("src/index.py").raw == {}
    shop.start("compact")
    assert "SEARCH" in shop.edit("src/index.py").context
    shop.edit(tmp_path / "private/notes.txt")
    assert [request["state"] for request in jev.requests] == [
        {"edited_path": "src/index.py"},
        {"edited_path": "notes.txt"},
    ]


@pytest.mark.parametrize(
    ("score", "host", "expected"),
    [(0.8, {}, "deny"), (0.45, {}, "ask"), (0.44, {}, None), (0.5, {"turn_id": "t"}, None)],
)
def test_a_guard_blocks_asks_or_passes_by_its_score(project, jev, score, host, expected):
    project.entry("tools/guard", GUARD.replace("Does this delete data?", "[Is it slow?, Does this delete data?]"))
    jev.scores = {"delete": score}
    reply = project.bash("psql shop", **host)
    assert reply.decision == expected
    assert ("Jev has doubts" in reply.message) == bool(host)


def test_jev_never_lifts_a_refusal_made_without_it(project, jev):
    project.entry("tools/guard", GUARD)
    project.entry("tools/plain", "tool: Bash\nmatch: psql\nmode: block")
    assert project.bash("psql").decision == "deny"


def slowly(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n")
    while not handler.server.released.wait(0.2):
        handler.wfile.write(b" ")


def answering(noul):
    answers = ", ".join(f'"{id}": {{"type": "noul", "noul": {noul}}}' for id in ("q0_0", "q1_0", "q2_0"))
    return lambda handler: handler.reply(200, f'{{"answers": {{{answers}}}}}')


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (slowly, "timeout"),
        (lambda handler: handler.reply(403, "<html>Blocked</html>"), "firewall 403"),
        (lambda handler: handler.reply(403, "{}"), "bad key 403"),
        (lambda handler: handler.reply(401, "{}"), "bad key 401"),
        (lambda handler: handler.reply(307, "", Location="/other/v1/systemone"), "redirect 307"),
        (lambda handler: handler.reply(429, "{}", Retry_After=30), "rate limit 429"),
        (lambda handler: handler.reply(200, "[]"), "bad reply"),
        (lambda handler: handler.reply(200, '{"answers": []}'), "bad answer"),
        *[(answering(noul), "bad answer") for noul in ("NaN", "1.7", "true", '"0.1"')],
    ],
)
def test_when_jev_fails_reminders_are_delivered_and_the_cause_is_logged(shop, jev, fault, cause):
    jev.faults = [fault]
    reply = shop.prompt("a total mess")
    assert all(text in reply.context for text in ("BILLING", "RELEASE", "SEARCH", "Jev did not answer"))
    assert "Jev did not answer" in reply.message
    assert (shop.log()[0]["jev"]["error"], len(jev.requests)) == (cause, 1)


def test_so_they_are_when_the_connection_is_dropped_twice(shop, jev):
    jev.faults = [lambda handler: None] * 2
    reply = shop.prompt("a total mess")
    assert all(text in reply.context for text in ("BILLING", "RELEASE", "SEARCH", "Jev did not answer"))
    assert "Jev did not answer" in reply.message
    assert (shop.log()[0]["jev"]["error"], len(jev.requests)) == ("network", 2)


def test_a_stalled_name_look_up_ends_with_the_budget(jev, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: jev.released.wait() and [])
    with pytest.raises(client.JevError, match="took more than"):
        client.send(Config.read().connection(), client.Request(), time.monotonic() + 0.1)


@pytest.mark.parametrize(("failures", "error"), [(1, None), (2, "overloaded 529")])
def test_overload_is_retried_once(shop, jev, failures, error):
    jev.faults = [lambda handler: handler.reply(529, "{}", retry_after_ms=1)] * failures
    shop.prompt("hello")
    assert (len(jev.requests), shop.log()[0]["jev"].get("error")) == (2, error)


@pytest.mark.parametrize(("choice", "expected"), [("pass", None), ("ask", "ask"), ("refuse", "deny")])
def test_the_user_chooses_what_a_guard_does_when_jev_fails(project, jev, choice, expected):
    project.entry("tools/guard", GUARD)
    project.jit("jev", "enforce", "--on-error", choice)
    jev.faults = [lambda handler: handler.reply(403, "<html>")]
    reply = project.bash("psql")
    assert reply.decision == expected and "firewall" in reply.message


@pytest.mark.parametrize(("status", "expected"), [(403, "ask"), (400, None)])
def test_by_default_the_user_is_asked_about_a_call_that_the_firewall_rejects(project, jev, status, expected):
    project.entry("tools/guard", GUARD)
    jev.switch_on(project)
    jev.faults = [lambda handler: handler.reply(status, "<html>")]
    assert project.bash("psql").decision == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_change_of_settings_keeps_all_else_in_the_users_file(project, encoding):
    path = Path(config_path())
    path.parent.mkdir(parents=True, exist_ok=True)
    typed = "# Zoë's café\r\n\r\nexport JIT_JEV_MODE = {} # for now\r\nOTHER=1\r\n"
    path.write_bytes(typed.format('"shadow"').encode(encoding))
    assert Config.read().modes() == {"*": "shadow"}
    project.jit("jev", "off", "--everywhere")
    assert path.read_bytes() == typed.replace(" = {}", "='off'").encode(encoding)


def test_in_shadow_the_hook_ends_before_jev_answers_and_changes_nothing(shop, jev):
    jev.switch_on(shop, "shadow")
    jev.faults = [lambda handler: (jev.released.wait(), answering(0)(handler))]
    reply = shop.prompt("a total mess")
    assert "BILLING" in reply.context and "RELEASE" not in reply.context and shop.log("shadow") == []
    jev.released.set()
    assert [hit["score"] for hit in shop.log("shadow", wait_for=1)[0]["hits"]] == [0, 0, 0]


def test_a_large_tree_is_shortlisted_into_one_small_request(project, jev):
    for number in range(400):
        project.entry(f"vocabulary/10-auto/e{number}", f"description: Topic t{number}x {'é and more ' * 90}")
    jev.scores = {"t399x": 0.9}
    assert "E399" in project.prompt("about t399x " + "\x01 pad" * 20_000).context
    assert len(jev.requests[0]["questions"]) == 64


def test_a_jev_rules_project_works_in_place(project, jev):
    project.tree.rmdir()
    project.write(".claude/jev-rules/a/tests.md", "---\ndescription: Writing tests\n---\nTESTS")
    project.write(".claude/jev-rules/house.md", "HOUSE")
    project.write(".claude/jev-map/auth.md", "# Auth\n\nHow logins work.\n\nAUTH-BODY")
    project.write(".claude/.codebase-info/INDEX.md", "# Index")
    assert "HOUSE" in project.start().context
    jev.scores = {"Writing tests": 0.7, "Auth: How logins work.": 0.9}
    context = project.prompt("hello").context
    assert 0 < context.index("TESTS") < context.index("AUTH-BODY") and len(jev.requests[0]["questions"]) == 2
    jev.faults = [lambda handler: handler.reply(400, "")]
    context = project.prompt("hello", session_id="other").context
    assert "TESTS" in context and "- .claude/jev-map/auth.md" in context and "AUTH-BODY" not in context


def test_dry_run_sends_only_when_asked_and_shows_exactly_what_leaves(shop, jev):
    assert "ambiguous" in shop.jit("dry-run", "--prompt", "a total mess")
    shown = shop.jit("dry-run", "--prompt", "a total mess", "--show-request")
    assert jev.requests == []
    assert "about this? Billing -> 0.02" in shop.jit("dry-run", "--prompt", "a total mess", "--jev")
    shop.prompt("a total mess")
    assert jev.bodies == [shown.rstrip("\n").encode()] * 2


def test_consent_is_per_project_and_can_only_be_lowered(shop, home, tmp_path):
    def asks(**more):
        before = len(server.requests)
        shop.prompt("hello", **more)
        return len(server.requests) > before

    shop.git("init", "-q")
    shop.git("add", "-A")
    shop.git("commit", "-qm", "Start")
    shop.git("worktree", "add", "-q", tmp_path / "side")
    shop.git("clone", "-q", ".", tmp_path / "other")
    with FakeJev() as server:
        assert not asks(env={"JIT_JEV_MODE": "enforce", "TYPESAFE_BASE_URL": server.url, "JEV_API_KEY": "k"})
        assert "will leave the machine" in shop.jit("jev", "enforce", "--url", server.url)
        assert [asks(), asks(cwd=tmp_path / "side"), asks(cwd=tmp_path / "other")] == [True, True, False]
        assert not asks(env={"JIT_JEV_MODE": "off"})
        shop.jit("jev", "enforce", "--everywhere")
        shop.jit("jev", "off")
        assert [asks(), asks(cwd=tmp_path / "other")] == [False, True]
    assert (home / ".config/jit-context/config.env").stat().st_mode & 0o777 == 0o600


def test_a_stored_key_goes_only_to_its_stored_url(shop):
    with FakeJev() as first, FakeJev() as second:
        shop.jit("jev", "key", stdin="stored-key\n")
        shop.jit("jev", "enforce", "--url", first.url)
        status = shop.jit("jev", "status", env={"TYPESAFE_BASE_URL": second.url})
        assert "answered in" in status and "stored-key" not in status
        assert first.headers[0]["Authorization"] == "Bearer stored-key" and not second.requests
        assert "no key" in shop.jit("jev", "enforce", "--url", second.url)
        shop.prompt("hello")
        assert second.headers[0]["Authorization"] is None


def test_plain_http_goes_only_to_loopback_and_a_proxy_is_honoured(shop, jev):
    assert "Use https" in shop.jit("jev", "enforce", "--url", "http://jev.invalid", status=2)
    shop.jit("jev", "enforce", "--url", "https://127.0.0.1:1")
    shop.jit("jev", "status", status=1, env={"HTTPS_PROXY": jev.url})
    assert jev.requests == [{"tunnel": "127.0.0.1:1"}]


def test_a_config_in_the_repository_is_ignored(shop, jev):
    shop.write("cfg/jit-context/config.env", f"JIT_JEV_MODE=enforce\nJIT_JEV_URL={jev.url}").chmod(0o644)
    assert "inside the project" in shop.prompt("total", env={"XDG_CONFIG_HOME": f"{shop.root}/cfg"}).message
    assert not jev.requests


def test_jev_sees_what_an_edit_removes_and_the_user_learns_when_it_saw_only_part(project, jev):
    project.entry("tools/guard", "tool: Edit\nmatch: a.sql\nconfirm: Is a column dropped?\nmode: block")
    assert "only its start and its end" in project.edit("a.sql", "x " * 5000).message
    assert jev.requests[0]["state"]["removed"] == "old"


def test_a_broken_config_is_off_and_says_so(shop, home):
    shop.write(home / ".config/jit-context/config.env", "JIT_JEV_MODE=enforc\n")
    assert "JIT_JEV_MODE must be off or shadow or enforce" in shop.prompt("total").message


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"rename": 0.9}, "cheap"),
        ({"rename": 0.6}, "usual"),
        ({"rename": 0.9, "risky": 0.4}, "usual"),
        ({"rename": None}, "usual"),
    ],
)
def test_route_starts_the_cheap_agent_only_when_jev_is_sure(project, jev, scores, expected):
    jev.faults = [lambda handler: handler.reply(400, "")] * (scores["rename"] is None)
    jev.scores = {mark: score or 0 for mark, score in scores.items()}
    agents = {f"JIT_ROUTE_{name.upper()}": f"printf '{name} [%s]'" for name in ("cheap", "usual")}
    task = "fix `it`; $(now) 'please'"
    assert f"{expected} [-p]{expected} [{task}]" in project.jit("route", task, "-p", env=agents)
    assert json.loads(project.jit("route", "--dry-run", "--json", "--", "-x", env=agents))["command"][-2:] == [
        "--",
        "-x",
    ]


@pytest.mark.parametrize(("files", "is_clipped"), [(30, False), (300, True)])
def test_a_patch_of_many_files_is_judged_whole_or_the_user_is_told(project, jev, files, is_clipped):
    project.entry("tools/guard", "tool: Edit\nmatch: ~.*\nconfirm: Does this weaken security?\nmode: block")
    added = "".join(f"*** Add File: src/{number}.py\n+x = {number}\n" for number in range(files))
    reply = project.call("apply_patch", {"command": f"{added}*** Add File: src/tls.py\n+verify = False\n"})
    (request,) = jev.requests
    assert request["state"]["path"].endswith("src/tls.py") and request["state"]["content"].endswith("verify = False")
    assert ("seen only its start and its end" in reply.message) == is_clipped
