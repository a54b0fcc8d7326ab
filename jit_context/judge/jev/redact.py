"""Take secrets out of text, and only then cut it to size. Nothing else makes text that the client accepts."""

import re
from typing import NewType

Redacted = NewType("Redacted", str)

MASK = "[REDACTED]"
CUT = " […] "
_MOST_READ = 40_000  # from each end of a text, which is far more than is ever kept

_PASSWORD = r"(?:passw(?:or)?d|passphrase)"
_NAME = rf"(?:{_PASSWORD}|(?:pass|auth|[_-]key)(?![a-z])|pwd|secret|token|credentials?|(?:api|access|private)key)"
_GAP = r"(?:[ \t]|\\\r?\n){1,80}+"  # a command may go on in the next line
_SAME_COMMAND = r"(?:[^\n;|&]|(?<=\\)\n){0,300}?"
_QUOTE = r"""(?:\\?["'])?"""
# A reference such as $TOKEN is no secret, and a shell operator is not part of one.
_VALUE = (
    r"""(?:[bru]?"(?!\$)[^"\n]{1,500}"|[bru]?'[^'\n]{1,500}'|\\"(?!\$)[^"\n]{1,500}"|(?<=[=:] )`[^`\n]{1,500}`"""
    r"""|(?!\\?["']?[$`]|\[REDACTED)["']?(?:[^\s"';|&<>(),]|[&,](?=\w))++)"""
)
_TYPE = r"""(?::[ ]?[\w.\[\] |&']{1,40}?(?= =))?"""  # as in `password: str = ...`
_PROSE = r"(?<!password: )(?<!passphrase: )[a-z]{1,12} [a-z]"  # as in "Auth: how logins work"
_IS = rf"[ \t]{{0,80}}(?:=>|:=|=(?!=)|:(?!:| {_PROSE}))[ \t]{{0,80}}"
_HEADERS = "authorization|x-api-key|api-key|x-auth-token|private-token"
_SCHEME = r"""(?:[a-z][\w-]{1,20} {1,5}(?=[^\s"'-]))?+"""
_TOKENS = (
    r"[srp]k_(?:live|test)_\w{8,}|whsec_\w{8,}|sk-[\w-]{16,}|AIza[\w-]{20,}|ya29\.[\w.-]{20,}|glpat-[\w.-]{12,}"
    r"|npm_[A-Za-z0-9]{20,}|(?:AKIA|ASIA)[0-9A-Z]{12,}|hf_[A-Za-z0-9]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}"
    r"|xox[a-z]-[\w-]{8,}|xapp-[\w-]{8,}|vck_\w{16,}|pypi-[\w-]{30,}|hooks\.slack\.com/services/\S+"
    r"|(?<![_-])eyJ[\w-]{6,}+\.[\w-]{6,}+\.[\w-]*"
)

# Each keeps its first group, and masks the rest of its match.
_RULES = [
    re.compile(rule)
    for rule in (
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]{0,40}-----|\Z)",
        r"(://[^\s:/@]{0,100}:)(?!\$)[^\s/]{1,300}(?=@)",
        r"(://)[\w.-]{20,300}(?=@)",
        rf"""(?i)((?:{_HEADERS}){_QUOTE}\s{{0,5}}[:=]\s{{0,5}}{_QUOTE}{_SCHEME})(?!\$)[^\s"']+""",
        r"""(?i)(cookie["']?:\s{0,5}+)(?!\$)[^\n"']+""",
        r"(?i)(\bbearer\s{1,5})[\w.~+/=-]{12,}",
        rf"()(?:(?<![A-Za-z0-9])|(?<=\\[nt]))(?:{_TOKENS})",
        rf"(\b(?:mysql|mariadb)\w*\b{_SAME_COMMAND}\s-p){_VALUE}",
        rf"(\b(?:sshpass|login)\b{_SAME_COMMAND}\s-p(?:{_GAP})?){_VALUE}",
        rf"(\bcurl\b{_SAME_COMMAND}\s(?:-[a-zA-Z]{{0,8}}u|--user)(?:=|{_GAP})?{_QUOTE}[^\s:]{{1,100}}:){_VALUE}",
        rf"(?i)((?<![\w-])--?[\w-]{{0,40}}?{_NAME}[\w-]{{0,20}}(?:=|{_GAP}))(?!-){_VALUE}",
        rf"(?i)((?:secret_access_key|_authToken|{_PASSWORD} is(?= \S{{0,40}}\d)){_GAP})(?![=:]){_VALUE}",
        rf"([?&](?:key|sig|signature)=){_VALUE}",
        rf"(?i)({_NAME}[\w-]{{0,30}}+{_QUOTE}{_TYPE}{_IS}){_VALUE}",
    )
]


def redact(text: str, most_bytes: int) -> Redacted:
    """A long text keeps its start and its end."""
    if len(text) > 2 * _MOST_READ:
        text = (text[:_MOST_READ].rpartition(" ")[0] or text[:_MOST_READ]) + CUT + text[-_MOST_READ:]
    for rule in _RULES:
        text = rule.sub(lambda found: found[1] + MASK, text)
    data = text.encode(errors="replace")
    if len(data) > most_bytes:
        data = data[: most_bytes * 3 // 4 - len(CUT.encode())] + CUT.encode() + data[-(most_bytes // 4) :]
    return Redacted(data.decode(errors="ignore"))
