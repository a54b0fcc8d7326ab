"""Divide a person's text into its parts: links, what they typed, what they pasted, and sentences."""

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_HOST_CHARACTERS = _LETTERS + "0123456789.-_"
_ENDS_OF_BARE_HOSTS = (".com/", ".org/", ".net/", ".io/", ".dev/", ".com:")  # in a link that has no scheme

_LEAST_LINES_OF_OUTPUT = 2  # one such line may well be typed
_INDENTS = ("    ", "\t")
_DIGITS_AND_SIGNS = b"0123456789#$%&()*+/:;<=>@[\\]^_{|}~"
_SIGNS_IN_OUTPUT = 0.1  # the share of a line's characters from which it is no longer prose
_SENTENCE_ENDS = (".", "?", "!", "。", "？", "！")


def without_hosts(text: str) -> str:
    """Return the text without the scheme and the host of each link. A link's path stays."""
    first, *links = text.split("://")
    pieces = [first]
    for link in links:
        pieces[-1] = pieces[-1].rstrip(_LETTERS + "+")
        pieces.append(link.lstrip(_HOST_CHARACTERS + ":@%"))
    first, *after_www = " ".join(pieces).split("www.")
    text = " ".join([first, *[piece.lstrip(_HOST_CHARACTERS) for piece in after_www]])
    for end in _ENDS_OF_BARE_HOSTS:
        *before_hosts, last = text.split(end)
        text = " ".join([*[piece.rstrip(_HOST_CHARACTERS + "@") for piece in before_hosts], last])
    return text


def split_off_pasted(text: str) -> tuple[str, str]:
    """Return what the person typed, and what they pasted: fenced code, and lines that read like a program's output."""
    parts = text.replace("~~~", "```").split("```")
    lines = "\n".join(parts[::2]).split("\n")
    output = [line for line in lines if _reads_like_output(line)]
    if len(output) < _LEAST_LINES_OF_OUTPUT:
        output = []
    left_out = set(output)
    return "\n".join([line for line in lines if line not in left_out]), "\n".join(parts[1::2] + output)


def _reads_like_output(line: str) -> bool:
    if line.rstrip().endswith(_SENTENCE_ENDS):
        return False
    characters = line.strip().encode(errors="replace")
    signs = len(characters) - len(characters.translate(None, _DIGITS_AND_SIGNS))
    return signs > _SIGNS_IN_OUTPUT * len(characters) or (bool(characters) and line.startswith(_INDENTS))


def sentences(text: str) -> list[str]:
    """Split at the end of each sentence and of each line."""
    for end in _SENTENCE_ENDS:
        text = text.replace(f"{end} " if end.isascii() else end, "\n")
    return text.split("\n")


def count_words(text: str) -> float:
    """In Chinese and Japanese, which have no spaces, two characters count as a word."""
    unspaced = 0 if text.isascii() else sum(["\u3040" <= character < "\ua000" for character in text])
    return len(text.split()) + unspaced / 2


def start_and_end(text: str, most_characters: int) -> str:
    """Shorten a text in its middle, because a request usually stands before or after a paste."""
    if len(text) <= most_characters:
        return text
    half = most_characters // 2
    return f"{text[:half]}\n{text[-half:]}"
