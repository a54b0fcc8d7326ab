"""Secrets for the tests' projects. They are put together at run time, so that no file holds one that looks real."""

import json
import random
import string
import textwrap


def random_text(length, seed, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def pem(kind, seed=1):
    body = "\n".join(textwrap.wrap(random_text(400, seed), 64))
    return f"-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n"


STRIPE_KEY = "sk_live_" + random_text(24, 2)
GITHUB_TOKEN = "ghp_" + random_text(36, 3)
PASSWORD = random_text(14, 4)
PRIVATE_KEY = pem("PRIVATE KEY")
VARIABLES = f"""\
MODEL_NAME=claude-3-5-sonnet-20241022
DEBUG=1
PORT=3000
STRIPE_KEY={STRIPE_KEY}
API_KEY={random_text(32, 5)}
GITHUB_TOKEN={GITHUB_TOKEN}
DATABASE_URL=postgres://shop:{PASSWORD}@db/shop
"""
PLACEHOLDERS = """\
STRIPE_KEY=sk_live_xxxxxxxxxxxxxxxxxxxxxxxx
API_KEY=<your key>
GITHUB_TOKEN=
SESSION_SECRET=changeme
SMTP_PASSWORD=${SMTP_PASSWORD}
DATABASE_URL=postgres://user:password@localhost/shop
"""


def fill(project):
    """Give the shop's secrets files something to leak."""
    for name in (".env", ".env.local", ".env.production", ".dev.vars", "api/.env.local"):
        project.write(name, VARIABLES)
    project.write(".env.example", PLACEHOLDERS)
    project.write("certs/server.key", PRIVATE_KEY)
    project.write("certs/server.pem", pem("CERTIFICATE") + PRIVATE_KEY)
    project.write("certs/rootCA.pem", pem("CERTIFICATE"))
    project.write("config/master.key", random_text(32, 6, "0123456789abcdef"))
    project.write("service-account.json", json.dumps({"type": "service_account", "private_key": PRIVATE_KEY}, indent=2))
