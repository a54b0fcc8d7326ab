"""How the client meets a server that fails, a proxy and a certificate."""

import json
import shutil
import ssl
import subprocess

import pytest

from tests.fake_jev import FakeJev


@pytest.fixture
def guarded(project, jev):
    project.entry("tools/guard", "tool: Bash\nmatch: psql\nconfirm: Does this delete data?\nmode: block")
    jev.scores = {"delete": 0.9}
    return project


def failing(status, body=None, **headers):
    return lambda handler: handler.reply(status, json.dumps(body or {}), **headers)


@pytest.mark.parametrize("status", [408, 500, 502, 503])
def test_one_passing_failure_lifts_no_refusal(guarded, jev, status):
    jev.faults = [failing(status, retry_after_ms=1)]
    assert (guarded.bash("psql").decision, len(jev.requests)) == ("deny", 2)


def test_nor_does_one_dropped_connection(guarded, jev):
    jev.faults = [lambda handler: None]
    assert (guarded.bash("psql").decision, len(jev.requests)) == ("deny", 2)


@pytest.mark.parametrize(("year", "requests"), [(2001, 2), (2999, 1)])
def test_a_date_to_retry_after_is_kept_to(guarded, jev, year, requests):
    jev.faults = [failing(503, Retry_After=f"Mon, 01 Jan {year} 00:00:00 GMT")]
    guarded.bash("psql")
    assert len(jev.requests) == requests


@pytest.mark.parametrize(
    ("status", "body", "cause", "said"),
    [
        (403, {"error": {"message": "Your input was flagged by moderation"}}, "moderation 403", "was flagged"),
        (403, {"detail": {"error_type": "authentication_error"}}, "bad key 403", "jit jev key"),
        (403, {"message": "Not available in your region"}, "forbidden 403", "your region"),
        (400, {"detail": {"message": "jev-1.14.0 is retired"}}, "bad request 400", "jev-1.14.0 is retired"),
        (400, {"detail": {"error_type": "max_tokens_exceeded"}}, "bad request 400", "max_tokens_exceeded"),
        (422, {"detail": [{"loc": ["body", "state"], "msg": "Field required"}]}, "bad request 422", "Field required"),
        (401, {"error": "dummy-key is \x1b[2Jwrong" + "!" * 9000}, "bad key 401", r"[REDACTED] is \x1b[2Jwrong"),
    ],
)
def test_the_user_gets_the_servers_reason_and_the_log_only_its_kind(guarded, jev, status, body, cause, said):
    jev.faults = [failing(status, body)]
    message = guarded.bash("psql", env={"TYPESAFE_API_KEY": "dummy-key"}).message
    assert said in message and len(message) < 500
    assert ("rejected the key" in message) == cause.startswith("bad key")
    assert (guarded.log()[0]["jev"]["error"], len(jev.requests)) == (cause, 1)
    assert said not in json.dumps(guarded.log())


def test_all_proxy_is_used_where_no_other_is_set(guarded, jev):
    with FakeJev() as proxy:
        guarded.jit("jev", "status", env={"ALL_PROXY": proxy.url})
        guarded.jit("jev", "status", env={"all_proxy": proxy.url.removeprefix("http://")})
        assert (len(proxy.requests), len(jev.requests)) == (2, 0)
        guarded.jit("jev", "status", env={"ALL_PROXY": proxy.url, "NO_PROXY": "127.0.0.1"})
        guarded.jit("jev", "status", env={"ALL_PROXY": proxy.url, "HTTP_PROXY": jev.url})
        socks = {"ALL_PROXY": proxy.url.replace("http", "socks5")}
        assert "not an HTTP proxy" in guarded.jit("jev", "status", env=socks, status=1)
        assert (len(proxy.requests), len(jev.requests)) == (2, 2)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_only_a_certificate_that_the_system_trusts_is_accepted(project, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request.split(), *names], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = FakeJev()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        project.jit("jev", "enforce", "--url", server.url.replace("http", "https"))
        assert "certificate verify failed" in project.jit("jev", "status", status=1)
        assert "answered in" in project.jit("jev", "status", env={"SSL_CERT_FILE": str(certificate)})


def test_a_request_is_shown_as_it_is_sent_with_no_raw_control_character(guarded, jev):
    command = "psql 'café \x1b[2J \x7f \x9b \u202e \u2066 \U000e0041'"
    shown = guarded.jit("dry-run", "--command", command, "--show-request").rstrip("\n")
    guarded.bash(command)
    assert shown.isprintable() and "café" in shown and jev.bodies == [shown.encode()]
    assert jev.requests[0]["state"]["command"] == command


def test_slips_in_the_users_config_are_named(project, home):
    config = project.write(home / ".config/jit-context/config.env", "JIT_JEV_ON_EROR=refuse\nJEV_API_KEY=k\n")
    assert project.jit("doctor", status=None).count("Did you mean JIT_JEV_") == 1
    config.write_text("JIT_JEV_MODE=off\n\n\nJIT_JEV_ON_ERROR: ask\n")
    assert "config.env:4: this line is not NAME=value" in project.jit("jev", "status", status=2)
