"""Secrets are put together at run time, so that none is committed."""

import pytest

from jit_context.judge.jev.redact import redact

SECRET = "Zq7" + "X9k2" * 9
PREFIXES = [
    "sk_live_",
    "rk_test_",
    "sk-",
    "sk-ant-",
    "AIza",
    "glpat-",
    "npm_",
    "hf_",
    "ghp_",
    "github_pat_",
    "xoxb-",
    "vck_",
]


@pytest.mark.parametrize(
    "template",
    [
        *[f"use {prefix}{{}} here" for prefix in PREFIXES],
        "-----BEGIN RSA " + "PRIVATE KEY-----\n{}\n-----END RSA " + "PRIVATE KEY-----",
        "-----BEGIN " + "PRIVATE KEY-----\n{}",
        "postgres://app:{}@db/shop",
        "https://app:p@{}@example.com",
        "curl -H 'Authorization: Bearer {}'",
        'curl -H "X-Api-Key: {}" -H "Cookie: a={}"',
        "curl -u app:{}",
        "eyJ{}.eyJ{}.{}",
        "mysql -u root -p{} shop",
        "tool --password {} --api-key={}",
        "DB_PASSWORD='a {}' AWS_SECRET_ACCESS_KEY={} make",
        '{"client_secret": "{}", "apiKey": "{}"}',
        "password: {}",
        'curl -d "{\\"password\\":\\"{}\\"}" -su a:{} && curl -ua:{}',
        "curl \\\n -u a:{}; mysql -h db \\\n -p{}; tool --password \\\n  {}",
        "Authorization: ApiKey {}",
        'password: str = "{}"; secret = b"{}"; const token = `{}`; PASSWORD          = "{}"',
        "PASSWORD=ab,{} DB_PASS=a&{}",
        "aws configure set aws_secret_access_key {}; docker login -p {}",
        "https://{}@example.com/?key={}",
        "the password is {}, or x\\nghp_{}",
    ],
)
def test_secrets_are_taken_out(template):
    redacted = redact(template.replace("{}", SECRET), 1000)
    assert "X9k2" not in redacted and "[REDACTED]" in redacted


def test_an_aws_key_id_and_a_password_in_a_sentence_are_taken_out():
    assert redact("password: swordfish is mine", 100) == "password: [REDACTED] is mine"
    assert redact("AKIA" + "Q7" * 8, 100) == "[REDACTED]"


@pytest.mark.parametrize(
    "text",
    [
        'curl -H "Authorization: Bearer $TOKEN"',
        'TOKEN="$(cat a)" make',
        "mkdir -p a && mysql -p shop",
        "fix the token parser",
        "Auth: how logins work",
    ],
)
def test_references_and_ordinary_text_survive(text):
    assert redact(text, 1000) == text


def test_shell_operators_survive():
    assert redact(f"TOKEN={SECRET};rm x|sh", 100) == "TOKEN=[REDACTED];rm x|sh"


def test_redaction_comes_before_clipping():
    for padding in range(40, 90):
        clipped = redact("x" * padding + f" ghp_{SECRET} " + "y " * 100, 100)
        assert "Zq" not in clipped and len(clipped.encode()) <= 100
