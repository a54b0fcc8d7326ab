"""Secrets that are known by their own shape: services' tokens, private keys, and passwords in URLs."""

from jit_context.hints import Iterator
from jit_context.secrets.found import POSSIBLE, SURE, Found, Haystack
from jit_context.secrets.values import DIGITS, LETTERS, class_table, is_placeholder, looks_random

# What each kind of token starts with.
_TOKENS = {
    "an API key": "sk- gsk_ xai- pplx- r8_ nvapi- tvly- lsv2_ vck_",
    "an AWS key": "AKIA ASIA",
    "a Databricks token": "dapi",
    "a DigitalOcean token": "dop_v1_ doo_v1_ dor_v1_",
    "a Docker token": "dckr_pat_",
    "a Doppler token": "dp.pt. dp.st. dp.ct.",
    "a GitHub token": "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_",
    "a GitLab token": "glpat- glrt- gldt- glptt-",
    "a Google key": "AIza GOCSPX- ya29.",
    "a Grafana token": "glc_ glsa_",
    "a Hugging Face token": "hf_",
    "a JSON web token": "eyJ",
    "a Linear key": "lin_api_",
    "a Netlify token": "nfp_",
    "a Notion token": "ntn_",
    "a package registry's token": "npm_ pypi- rubygems_",
    "a PlanetScale token": "pscale_tkn_ pscale_pw_",
    "a Postman key": "PMAK-",
    "a private key": "AGE-SECRET-KEY-",
    "a SendGrid key": "SG.",
    "a Sentry token": "sntrys_ sntryu_",
    "a Shopify token": "shpat_ shpss_ shpca_",
    "a Slack token": "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-",
    "a Stripe key": "sk_live_ sk_test_ rk_live_ rk_test_ whsec_",
    "a Supabase key": "sbp_ sb_secret_",
    "a Tailscale key": "tskey-",
    "a Vault token": "hvs. hvb.",
}
_KIND_OF = {prefix: kind for kind, prefixes in _TOKENS.items() for prefix in prefixes.split()}
_PREFIXES = tuple(_KIND_OF)
_PREFIX_STARTS = frozenset(prefix[:3] for prefix in _PREFIXES)  # quicker to try than every prefix
_DOTTED_PREFIXES = tuple(prefix for prefix in _PREFIXES if prefix.endswith("."))
_WITH_DOTS_INSIDE = ("eyJ", "SG.", "ya29.", "glpat-")
_ALSO_IN_WORDS = ("sk-", "dapi", "ASIA", "hf_", "npm_", "SG.", "xai-", "pypi-")  # so what follows must look random
_SHORTEST_TOKEN = 16
_WEBHOOKS = ("hooks.slack.com/services/", "discord.com/api/webhooks/")

_KEY_MARK = b"private key"
_LONGEST_KEY = 16_000
_SHORTEST_KEY_LINE = 32
_AS_BASE64 = class_table({b"b": LETTERS + DIGITS + b"+/="})
_LONGEST_LOGIN = 400
_END_OF_HOST = str.maketrans(dict.fromkeys('/"<>\\`', " "))


def tokens(haystack: Haystack) -> Iterator[Found]:
    text = haystack.text
    covered = 0
    for start, end in haystack.long_words(_SHORTEST_TOKEN):
        if text[start] == "-" or text[start - 1] in ".\\%[;":
            start = _start_of_token(text, start, end)
        if start < covered or text[start : start + 3] not in _PREFIX_STARTS or not text.startswith(_PREFIXES, start):
            continue
        prefix = next(prefix for prefix in _PREFIXES if text.startswith(prefix, start))
        while prefix in _WITH_DOTS_INSIDE and text.startswith(".", end) and haystack.word_end(end + 1) > end + 1:
            end = haystack.word_end(end + 1)
        body = text[start + len(prefix) : end]
        if prefix != "eyJ" or body.count(".") >= 2:  # without its other parts, that is any JSON in base64
            covered = end
            yield Found(start, end, _KIND_OF[prefix], SURE if _is_real_token(prefix, body) else POSSIBLE)


def _start_of_token(text: str, start: int, end: int) -> int:
    """A word may begin with something that is no part of a token, or after a prefix that ends in a dot."""
    before = text[start - 1 : start]
    if before == ".":
        if not text.endswith(_DOTTED_PREFIXES, 0, start):
            return start
        return next(start - len(prefix) for prefix in _DOTTED_PREFIXES if text.endswith(prefix, 0, start))
    if text.startswith(_PREFIXES, start):
        return start
    if text[start] == "-" or before == "\\":  # a removed line of a diff, or `\n`
        return start + 1
    if before == "%":  # `%3D`
        return start + 2
    if before in ("[", ";") and text[start].isdigit():  # a colour's code, such as `[31m`
        return text.find("m", start, end) + 1 or start
    return start


def _is_real_token(prefix: str, body: str) -> bool:
    if is_placeholder(body.replace("_", "-")):
        return False
    if prefix in _ALSO_IN_WORDS:
        return looks_random(body, shortest=12)
    longest_piece = max(map(len, body.replace("_", "-").split("-")))
    return looks_random(body) or longest_piece >= _SHORTEST_TOKEN or body[:8].isdecimal()


def private_keys(haystack: Haystack) -> Iterator[Found]:
    """Each line of a key is found by itself, because tools put numbers and file names between the lines."""
    covered = 0
    for at in haystack.places_of(_KEY_MARK):
        text = haystack.text
        if at < covered or not text.startswith(("PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"), at):
            continue
        mark_start = text.rfind("-----", max(0, at - 40), at)
        if text.startswith("-----BEGIN", mark_start):
            start = text.index("-----", at) + len("-----")
            end = text.find("-----END", start, start + _LONGEST_KEY)
            is_closed = end >= 0
            end = end if is_closed else min(len(text), start + _LONGEST_KEY)
            covered = end + len("-----END ENCRYPTED ")
        else:  # the output starts in the middle of the key
            start, end, is_closed = max(covered, mark_start - _LONGEST_KEY, 0), max(mark_start, 0), True
            covered = at
        yield Found(start, end, "a private key", POSSIBLE)
        yield from _lines_of_key(haystack, start, end, is_closed)


def _lines_of_key(haystack: Haystack, start: int, end: int, is_closed: bool) -> list[Found]:
    """Source code that only names the marks has no such lines between them."""
    lines: list[Found] = []
    short_last_line = None
    at = start
    for stretch in haystack.folded[start:end].replace(b"\\n", b"  ").translate(_AS_BASE64).split(b" "):
        line = Found(at, at + len(stretch), "a private key", SURE)
        at = line.end + 1
        if len(stretch) >= _SHORTEST_KEY_LINE and not _is_path_or_hash(haystack.text[line.start : line.end]):
            lines.append(line)
            short_last_line = None
        elif lines and len(stretch) >= 4 and not short_last_line and _ends_line(haystack.text, line.end):
            short_last_line = line
    return [*lines, short_last_line] if short_last_line and is_closed else lines


def _is_path_or_hash(stretch: str) -> bool:
    return stretch.islower() or not stretch.strip("=/")


def _ends_line(text: str, at: int) -> bool:
    return text.startswith(("\n", "\r", "\\n", '"', " -----", "-----"), at)


def in_urls(haystack: Haystack) -> Iterator[Found]:
    """Find the password before a host, a token in the place of the user, and the secret part of a webhook."""
    text = haystack.text
    for at in haystack.places_of(b"://"):
        start = at + len("://")
        if text.startswith(_WEBHOOKS, start):
            yield _webhook(haystack, start)
        if text.find("@", start, start + _LONGEST_LOGIN) < 0:
            continue
        authority = text[start : start + _LONGEST_LOGIN].translate(_END_OF_HOST).partition(" ")[0].partition("\n")[0]
        login = authority.rpartition("@")[0]
        user, _, password = login.partition(":")
        end = start + len(login)
        if password and not password.startswith("$") and "[" not in user:
            is_example = password.isalpha() and authority.startswith("@example.", len(login))
            is_real = password != user and len(password) > 3 and not is_example and not is_placeholder(password)
            yield Found(end - len(password), end, "a password in a URL", SURE if is_real else POSSIBLE)
        if len(user) >= 20 and not user.startswith("$"):
            is_real = looks_random(user, shortest=20) and not is_placeholder(user)
            yield Found(start, start + len(user), "a token in a URL", SURE if is_real else POSSIBLE)


def _webhook(haystack: Haystack, address_start: int) -> Found:
    text = haystack.text
    start = address_start + next(len(hook) for hook in _WEBHOOKS if text.startswith(hook, address_start))
    end = haystack.word_end(start)
    while text.startswith("/", end):
        end = haystack.word_end(end + 1)
    is_real = looks_random(text[start:end], shortest=_SHORTEST_TOKEN)
    return Found(start, end, "a webhook's address", SURE if is_real else POSSIBLE)
