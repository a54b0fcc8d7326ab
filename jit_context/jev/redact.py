"""Take secrets out of text, and only then cut it to size. Nothing else makes text that the client accepts."""

import re
from typing import NewType

Redacted = NewType("Redacted", str)

MASK = "[REDACTED]"
_MOST_READ = 100_000  # from each end of a text, which is far more than is ever kept
_NAME = (
    r"(?:passw(?:or)?d|passphrase|pass(?![a-z])|pwd|secret|token|credentials?|auth(?![a-z])"
    r"|(?:api|access|private)[_-]?key|[_-]key(?![a-z]))"
)
# A reference such as $TOKEN is no secret, and a shell operator is not part of one.
_VALUE = r"""(?:"(?!\$)[^"\n]{1,500}"|'[^'\n]{1,500}'|(?!["']?[$`]|\[REDACTED)["']?[^\s"';|&<>(),]+)"""
_PROSE = r"(?<!password: )(?<!passphrase: )[a-z]{1,12} [a-z]"  # as in "Auth: how logins work"
_RULES = [
    re.compile(rule, flags)
    for rule, flags in (
        (r"()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]{0,40}-----|\Z)", re.S),
        (r"(://[^\s:/@]{0,100}:)(?!\$)[^\s/]{1,300}(?=@)", 0),
        (
            r"""((?:authorization|x-api-key|api-key|x-auth-token|private-token)["']?\s{0,5}[:=]\s{0,5}["']?(?:(?:bearer|basic|token|digest)\s{1,5})?+)(?!\$)[^\s"']+""",
            re.I,
        ),
        (r"""(cookie["']?:\s{0,5}+)(?!\$)[^\n"']+""", re.I),
        (r"(\bbearer\s{1,5})[\w.~+/=-]{12,}", re.I),
        (
            r"()(?<![A-Za-z0-9])(?:[srp]k_(?:live|test)_\w{8,}|whsec_\w{8,}|sk-[\w-]{16,}|AIza[\w-]{20,}|ya29\.[\w.-]{20,}|glpat-[\w.-]{12,}"
            r"|npm_[A-Za-z0-9]{20,}|(?:AKIA|ASIA)[0-9A-Z]{12,}|hf_[A-Za-z0-9]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|xox[a-z]-[\w-]{8,}"
            r"|xapp-[\w-]{8,}|vck_\w{16,}|pypi-[\w-]{30,}|hooks\.slack\.com/services/\S+)",
            0,
        ),
        (r"()(?<![\w-])eyJ[\w-]{6,}+\.[\w-]{6,}+\.[\w-]*", 0),
        (rf"(\b(?:mysql|mariadb|sshpass)\w*\b[^\n;|&]{{0,300}}?\s-p(?:(?<=sshpass -p) )?){_VALUE}", 0),
        (rf"(\bcurl\b[^\n;|&]{{0,300}}?\s(?:-u|--user)[ =][\"']?[^\s:]{{1,100}}:){_VALUE}", 0),
        (rf"((?<![\w-])--?[\w-]{{0,40}}?{_NAME}[\w-]{{0,20}}[ =])(?!-){_VALUE}", re.I),
        (rf"""({_NAME}[\w-]{{0,30}}["']?[ \t]{{0,5}}(?:=>|:=|=(?!=)|:(?!:| {_PROSE}))[ \t]{{0,5}}){_VALUE}""", re.I),
    )
]


def redact(text: str, most_bytes: int) -> Redacted:
    """A long text keeps its start and its end."""
    if len(text) > 2 * _MOST_READ:
        text = f"{text[:_MOST_READ].rpartition(' ')[0] or text[:_MOST_READ]} … {text[-_MOST_READ:]}"
    for rule in _RULES:
        text = rule.sub(lambda found: found[1] + MASK, text)
    data = text.encode(errors="replace")
    if len(data) > most_bytes:
        data = data[: most_bytes * 3 // 4 - 5] + " … ".encode() + data[-(most_bytes // 4) :]
    return Redacted(data.decode(errors="ignore"))
