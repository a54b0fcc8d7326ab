"""What is masked in any text, and what is left alone. `{}` stands for a secret that is made at run time."""

import json
import random
import string

import pytest

from jit_context.secrets import MASK_TEXT, files
from jit_context.secrets.search import apply_masks, find_secrets, masks_for, redacted
from tests.secrets.samples import PLACEHOLDERS, PRIVATE_KEY, VARIABLES, pem, random_text

SECRET = random_text(36, 11)
HASH = random_text(40, 12, "0123456789abcdef")


def masked(text):
    return apply_masks(text, masks_for(text, find_secrets(text)))


@pytest.mark.parametrize(
    "prefix", ["ghp_", "github_pat_", "sk_live_", "sk-ant-api03-", "xoxb-", "AIza", "glpat-", "npm_", "hf_", "hvs."]
)
@pytest.mark.parametrize(
    "place", ["{}", "use {} here", "-{}", '"a\\n{}"', "\x1b[01;31m{}\x1b[m", "?t%3D{}", "é {}.", "a.{}"]
)
def test_a_token_is_masked_wherever_it_stands(prefix, place):
    assert masked(place.replace("{}", prefix + SECRET)) == place.replace("{}", MASK_TEXT)


@pytest.mark.parametrize(
    "template",
    [
        "postgres://app:{}@db:5432/shop",
        "redis://:{}@cache",
        "origin\thttps://{}@github.com/a/b (fetch)",
        "https://example.com/a?api_key={}&page=2",
        "https://hooks.slack.com/services/{}",
        "SESSION_SECRET={}\nPORT=1",
        ".env:3:export GRAFANA_API_KEY='{}'",
        "      POSTGRES_PASSWORD: {}",
        '{"clientSecret": "{}", "id": 1}',
        '"{\\"access_token\\":\\"{}\\"}"',
        'password: str = "{}"',
        "- name: NEXT_AUTH_SECRET\n  value: {}",
        '{"name": "CACHE_PASSWORD", "value": "{}"}',
        "NAME          VALUE\nDEPLOY_TOKEN  {}",
        "<password>{}</password>",
        "aws_secret_access_key = {}",
        "//registry.example.com/:_authToken={}",
        "> Authorization: Bearer {}\r\n",
        "< Set-Cookie: {}",
        "root 71 mysql -u root -p{} shop",
        "curl -su app:{} example.com",
        "serve --api-key {} --port 1",
        "machine example.com login app password {}",
        "define('DB_PASSWORD', '{}');",
    ],
)
def test_a_value_is_masked_by_what_stands_before_it(template):
    secret = f"id={SECRET}" if "Cookie" in template else SECRET
    assert masked(template.replace("{}", secret)) == template.replace("{}", MASK_TEXT)


@pytest.mark.parametrize("password", ["swordfish", "hunter2", "Winter;2024(x)", "#9x!Lq2@pz", "with" + "/slash+4="])
def test_a_password_that_a_person_chose_is_masked(password):
    assert masked(f"A=1\nDB_PASSWORD={password}\nB=2") == f"A=1\nDB_PASSWORD={MASK_TEXT}\nB=2"


def test_a_json_web_token_is_masked_whole():
    assert masked(f"got eyJ{SECRET}.eyJ{SECRET}.{SECRET[::-1]}.") == f"got {MASK_TEXT}."


def test_a_short_value_is_not_masked_inside_other_words():
    assert masked("amqp://app:" + "rabbit@queue is the rabbit") == f"amqp://app:{MASK_TEXT}@queue is the rabbit"


@pytest.mark.parametrize(
    "shown",
    [
        PRIVATE_KEY,
        pem("OPENSSH PRIVATE KEY"),
        json.dumps({"pem": PRIVATE_KEY}),
        "".join(f"{number:6}\t{line}\r\n" for number, line in enumerate(PRIVATE_KEY.splitlines())),
        "".join(f"certs/server.key:{line}\n" for line in PRIVATE_KEY.splitlines()),
        "\n".join(PRIVATE_KEY.splitlines()[:3]),
        "\n".join(PRIVATE_KEY.splitlines()[-3:]),
    ],
    ids=["plain", "openssh", "json", "numbered", "grep", "head", "tail"],
)
def test_no_line_of_a_private_key_is_left(shown):
    assert [line for line in PRIVATE_KEY.splitlines()[1:-1] if line in masked(shown)] == []


@pytest.mark.parametrize(
    "text",
    [
        PLACEHOLDERS,
        pem("CERTIFICATE"),
        pem("PUBLIC KEY"),
        f"commit {HASH}\nsha256:{HASH}  a.tar\ntoken_hash: {HASH}\ncache_key = '{HASH}'",
        f'"integrity": "sha512-{SECRET}==", "key": "{HASH}", "nextPageToken": "{SECRET}"',
        f"NEXT_PUBLIC_API_KEY={SECRET}\nSTRIPE_PUBLISHABLE_KEY=pk_live_{SECRET}\nGOOGLE_CLIENT_ID={SECRET}",
        "AWS_ACCESS_KEY_ID=AKIA" + "IOSFODNN7EXAMPLE ghp_" + "x" * 36,
        "token = self.next_token()\npassword = request.form['password']\nsecret: str = settings.SECRET_KEY",
        'api_key=os.environ["API_KEY"], token=sha256_token2, TOKEN_KEY = "access_token"',
        "const token = await getToken(user1);\ninterface A { password: string; apiKey?: string }",
        'if text.startswith("-----BEGIN '
        + 'PRIVATE KEY-----"):\n    return parse_the_whole_private_key_from_text(text)',
        "GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}\nAPI_KEY=$OTHER_KEY\nTOKEN=$(cat a)",
        "MAX_TOKENS=100000\nTOKEN_URL=https://a.example.com/t\nSSH_AUTH_SOCK=/tmp/ssh-a1B2c3/agent.1\nPWD=/home/a1",
        "--- PASS: TestSha256Sum1 (0.00s)\nhf_hub_download_from_cache npm_config_user_agent sk-learn-is-a-library",
        "git@github.com:a/b.git https://example.com:8443/@scope/name ssh://git@example.com:22/a",
        'User(password="testpass123")',
        "PASSWORD_HASHER=argon2id",
    ],
)
def test_hashes_placeholders_and_source_code_are_left_alone(text):
    assert masked(text) == text


def test_any_text_is_searched_without_failing_and_what_is_masked_is_also_redacted():
    chance = random.Random(0)
    parts = [
        *string.punctuation,
        " ",
        "\n",
        "é",
        "\ud800",
        "token",
        "PASSWORD",
        "://",
        "curl -u",
        "mysql -p",
        "Bearer ",
    ]
    parts += ["ghp_", "eyJ", "SG.", SECRET, "cookie", "-----BEGIN ", "-----END ", "PRIVATE KEY-----", "=", '"', ": "]
    for _ in range(3000):
        text = "".join(chance.choices(parts, k=chance.randint(1, 10)))
        assert all(0 <= found.start < found.end <= len(text) for found in find_secrets(text))
        if find_secrets(text):
            assert redacted(text) != text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_secrets_file_is_read_however_it_was_saved(encoding, line_end):
    text = files.text_of(f"SERVICE={SECRET}\n{VARIABLES}".replace("\n", line_end).encode(encoding))
    secrets = files.secrets_in("/shop/.env", text)
    labels = ["SERVICE", "STRIPE_KEY", "API_KEY", "GITHUB_TOKEN", "a password in a URL"]
    assert [one.label for one in secrets] == labels
    assert text[secrets[0].start : secrets[0].end] == SECRET


def test_a_new_secrets_file_is_found_at_once(project):
    project.write("apps/api/main.py")
    project.write("node_modules/a/.env")
    assert files.secrets_files_of(str(project.root), files.NEAR) == []
    path = project.write("apps/api/.env")
    assert files.secrets_files_of(str(project.root), files.NEAR) == [str(path)]
