"""Tell by its looks whether a value is a secret or a placeholder, and whether a name is that of a secret."""

from jit_context.secrets import MASK_TEXT


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORD_WORDS = _set_of("pass passwd password passphrase pwd")
_SECRET_WORDS = _PASSWORD_WORDS | _set_of("auth authorization credential credentials dsn key pat secret token")
# Names that run their words together, as PGPASSWORD and apikey do, are known by their ends.
_SECRET_ENDINGS = ("password", "passwd", "secret", "token", "apikey", "accesskey", "privatekey", "secretkey")
# `key` alone is any dictionary's. Outside the environment's names, it takes one of these before it.
_KINDS_OF_KEY = _set_of(
    "access account admin api app auth client consumer deploy enc encryption hmac jwt licence license master "
    "private role secret service session shared signing subscription webhook write"
)
_PUBLIC_WORDS = _set_of("anon pub public publishable")
# Right before `key` or `token`, these name something that is no secret.
_NOT_SECRET_KINDS = _set_of(
    "cache continuation cursor foreign gpg idempotency next page pagination partition primary site sort"
)
# After the secret word, these name something about the secret.
_ABOUT_A_SECRET = _set_of(
    "address alg algorithm arn audience backend bits chars checksum class cmd command count digest dir domain "
    "enabled endpoint env error expiration expires expiry field file filename fingerprint format hash hasher header "
    "helper host id ids issuer label len length lifetime limit location message method mode name names path pattern "
    "policy port prefix provider ref regex region required scheme scope sha sha256 size sock source store strategy "
    "timeout ttl type uri url user username var version"
)

_PLACEHOLDER_PARTS = ("changeme", "dummy", "placeholder", "redacted", "replace", "sample", "your", "xxxx")
_PLACEHOLDER_WORDS = _set_of("change fake fill here insert invalid mock test testing todo xxx")
# A value that is made of these alone is a default, a setting or a name, and protects nothing.
_ORDINARY_WORDS = _SECRET_WORDS | _set_of(
    "a abc access admin api bar baz bearer client db default dev development disabled empty enabled false foo guest "
    "local me my mypassword mysecret mysql new nil no none not null off old on optional postgres postgresql "
    "production pw redis refresh repo required root set some string the true undefined unset user username value yes"
)
_REFERENCE_STARTS = ("$", "<", "{", "[", "(", "%", "`", "#{", "@", "./", "../", "~/", "ENC[", "encrypted:")
_REFERENCE_PARTS = ("${", "$(", "{{", "...", "…", "***", "•••", MASK_TEXT)

_LOWER, _UPPER, _DIGIT = b"a", b"A", b"0"


def class_table(classes: dict[bytes, bytes]) -> bytes:
    """Make a table for `bytes.translate` that turns each class's members into its sign, and the rest into spaces."""
    table = bytearray(b" " * 256)
    for sign, members in classes.items():
        for member in members:
            table[member] = sign[0]
    return bytes(table)


LETTERS = b"abcdefghijklmnopqrstuvwxyz"
DIGITS = b"0123456789"
_AS_CLASSES = class_table({_LOWER: LETTERS, _UPPER: LETTERS.upper(), _DIGIT: DIGITS})


def _classes_of(text: str) -> bytes:
    """Give `Aa0 a` for `Hi5-x`."""
    return text.encode("ascii", "replace").translate(_AS_CLASSES)


def words_of(name: str) -> list[str]:
    """Split `stripeAPIKey`, `STRIPE_API_KEY` or `stripe-api-key` into its words, in lower case."""
    classes = _classes_of(name)
    if b"aA" in classes or b"AAa" in classes:
        for at in range(len(name) - 1, 0, -1):
            if classes.startswith((b"aA", b"0A", b"AAa"), at - 1):
                name = f"{name[:at]} {name[at:]}"
    return name.lower().replace("_", " ").replace("-", " ").replace(".", " ").split()


def _is_secret_word(word: str) -> bool:
    word = word.rstrip("0123456789")
    return word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS)


def mentions_secret(name: str) -> bool:
    """Any word of the name may stand for a secret. A bare `key` does not."""
    words = words_of(name)
    return words != ["key"] and any(_is_secret_word(word.removesuffix("s")) or word == "pass" for word in words)


def names_secret(name: str) -> bool:
    """The name's value is itself a secret: true of `DB_PASSWORD`, but not of `TOKEN_URL` or `cache_key`."""
    words = words_of(name)
    places = [at for at, word in enumerate(words) if _is_secret_word(word)]
    if not places or name == "PWD" or name == "PASS":  # the shell's folder, and a test's result
        return False
    before, after = words[: places[-1]], words[places[-1] + 1 :]
    if not _ABOUT_A_SECRET.isdisjoint(after):
        return False
    if words[places[-1]] in ("key", "token") and (_PUBLIC_WORDS.intersection(before) or _is_other_kind(before)):
        return False
    if words[places[-1]] == "key" and not name.isupper():
        return bool(before) and before[-1] in _KINDS_OF_KEY
    return True


def _is_other_kind(words_before: list[str]) -> bool:
    return bool(words_before) and words_before[-1] in _NOT_SECRET_KINDS


def names_password(name: str) -> bool:
    return any(word in _PASSWORD_WORDS or word.endswith("password") for word in words_of(name)[-1:])


def names_public_value(name: str) -> bool:
    """Its value may look random and still be no secret, as that of `CLIENT_ID` or `NEXT_PUBLIC_KEY` does."""
    words = words_of(name)
    is_about_something = not _ABOUT_A_SECRET.isdisjoint(words[-1:]) and words[-1] not in ("url", "uri")
    return is_about_something or "commit" in words or _is_other_kind(words[:-1]) or not _PUBLIC_WORDS.isdisjoint(words)


def looks_random(value: str, shortest: int = 8) -> bool:
    """Some stretch of letters and digits, of at least this length, changes between them as no word does."""
    classes = _classes_of(value)
    stretches = classes.split()
    if [len(stretch) for stretch in stretches] == [8, 4, 4, 4, 12]:
        return _DIGIT in classes and bool(classes.strip(b"0 "))  # a UUID
    for stretch in stretches:
        if len(stretch) >= shortest:
            caseless = stretch.lower()
            digit_changes = caseless.count(b"a0") + caseless.count(b"0a")
            case_changes = stretch.count(b"aA")
            if digit_changes >= max(3, len(stretch) // 8) or (case_changes >= 4 and case_changes * 5 > len(stretch)):
                return True
    return False


def looks_like_password(value: str) -> bool:
    """People choose ones such as `hunter2` and `Winter2024!`: letters with a digit, and no name from a program."""
    classes = _classes_of(value).lower()
    is_from_a_program = " " in value or "_" in value or "\\x" in value
    return len(value) >= 7 and _LOWER in classes and _DIGIT in classes and not is_from_a_program


def may_be_secret(word: str) -> bool:
    """Judge a word of which nothing else is known, such as an argument or a file's name."""
    return any(looks_like_password(piece) or looks_random(piece) for piece in word.split("."))


def is_placeholder(value: str) -> bool:
    """It refers to a secret, stands in for one, or is a default that everybody knows."""
    if any(part in value for part in _REFERENCE_PARTS) or "example" in value.lower():
        return True
    if value.startswith(_REFERENCE_STARTS) and not _is_password_with_a_sign_first(value):
        return True
    if _is_path_or_address(value) or (value.isupper() and "_" in value and not looks_random(value)):
        return True
    if looks_random(value, shortest=16):
        return False
    folded = value.lower()
    if any(part in folded for part in _PLACEHOLDER_PARTS) or not folded.strip("x0*.-_#? "):
        return True
    words = words_of(value)
    stems = [word.rstrip("0123456789") for word in words]
    if any(stem in _PLACEHOLDER_WORDS or (stem[:4] == "test" and stem[4:] in _ORDINARY_WORDS) for stem in stems):
        return True
    return all(word in _ORDINARY_WORDS or (word.isdecimal() and len(word) < 6) for word in words)


def _is_password_with_a_sign_first(value: str) -> bool:
    """A generated password may start with any sign. A reference is closed by a bracket, or is one name."""
    is_variable = value[0] in "$@" and (value[1:].isupper() or not looks_random(value))
    return not is_variable and looks_like_password(value) and not value.endswith((">", "}", "]", ")", "%"))


def _is_path_or_address(value: str) -> bool:
    """A password in a URL is found as such, and the rest of the URL is no secret."""
    return "://" in value or (value.startswith("/") and not looks_random(value, shortest=16))
