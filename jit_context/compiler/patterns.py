"""Compile the three ways to write a pattern: a regex, a plain match, and globs.

A plain match that names a program of the table is put into its usual spelling.
"""

import re
import shlex
from functools import cache, lru_cache

from jit_context.compiler import ere
from jit_context.compiler.problems import Broken, shorten
from jit_context.index.pattern import APOSTROPHES, fold
from jit_context.model import limits
from jit_context.model.entry import Pattern
from jit_context.shell.invocation import Invocation, is_flag
from jit_context.shell.programs import TABLE, Program, base_name, look_up
from jit_context.shell.roles import Roles

_BREAKS = re.compile(r"""[\s"'\\]+""")
_APOSTROPHE_IN_WORD = re.compile(rf"[\w()|][{APOSTROPHES}]\??\(?[^\W\d]")
_WRAPPED = re.compile(r"`([^`]+)`|“([^“”]+)”|‘([^‘’]+)’|(?:Read|Edit|Write)\((.+)\)")
_HOME = re.compile(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE|\$\{userHome\})(?=[/\\])", re.I)
_PROJECT = re.compile(r"^(?:\$\{?(?:PWD|\w*PROJECT_DIR|workspaceFolder)\}?|<rootDir>)(?=[/\\])")
_WINDOWS_SLASH = re.compile(r"\\{1,2}(?=[\w*{]|\.\w|$)")
_BAR_OR_GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|(?P<bar>\s*+(?<!\\)[|;]+\s*)")
_GAP = re.compile(r"(?<!\\)\s++(?:(?:and|or)\s+)?")
_BEFORE_WILDCARD = re.compile(r"(?<=\w) +(?=!?\*+[./])")
_COMPLETE = re.compile(r"(?:[^*]/|/\*\*|\.[A-Za-z{][\w,{}]*\*?)$")


def _check_length(text: str) -> None:
    if len(text) > limits.PATTERN_LENGTH.most:
        raise Broken(f"it has {len(text):,} characters, and the limit is {limits.PATTERN_LENGTH.most:,}. Split it.")


def compile_regex(text: str) -> tuple[Pattern, list[str]]:
    """Return the pattern, and a note for each construct that POSIX spells otherwise."""
    _check_length(text)
    parsed = ere.Parser(text)
    pattern: Pattern = {
        "text": text,
        "regex": ("(?si)" if parsed.any_case else "(?s)") + ere.spell(parsed.tree),
        "needs": ere.required_literals(parsed.tree),
    }
    if not parsed.any_case and (pieces := ere.as_pieces(parsed.tree)):
        pattern["simple"] = pieces
    if parsed.anchored:
        pattern["anchored"] = True
    _note_apostrophe(pattern)
    return pattern, [
        f"{construct} works, but is not POSIX. POSIX has {fix}." for construct, fix in parsed.notes.items()
    ]


def compile_match(text: str) -> tuple[Pattern, list[str]]:
    """Compile a command or a substring, or a regex after `~`."""
    if text.startswith("~") and len(text) > 1:
        return compile_regex(text[1:].lstrip(" "))
    _check_length(text)
    try:
        words = shlex.split(text) if '"' in text or "'" in text else text.split()
    except ValueError:
        words = text.split()
    words = [word for word in words if word] or [text]
    pattern: Pattern = {**_as_command(words), "text": text, "words": words}
    _note_apostrophe(pattern)
    return pattern, []


def _note_apostrophe(pattern: Pattern) -> None:
    """In a word such as `don't`, either apostrophe will do. A pattern of the sign alone is about that very sign."""
    text = pattern["text"]
    kinds = [sign for sign in APOSTROPHES if sign in text]
    if len(kinds) == 1 and _APOSTROPHE_IN_WORD.search(re.sub(r"\\\w|\[[^\]]*\]", " ", text)):
        pattern["apostrophe"] = kinds[0]


def as_substring_too(pattern: Pattern) -> list[Pattern]:
    """A plain match on commands holds from the start of a word. With a regex beside it, it holds inside one too."""
    if "regex" in pattern:
        return [pattern]
    return [pattern, compile_regex(re.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", pattern["text"]))[0]]


def any_of(patterns: list[Pattern]) -> Pattern | None:
    if len(patterns) < 2:
        return patterns[0] if patterns else None
    return {"text": shorten(", ".join(pattern["text"] for pattern in patterns), 200), "any": patterns}


def compile_globs(globs: list[str]) -> list[Pattern]:
    patterns = [pattern for glob in globs for pattern in _compile_glob(glob)]
    if all(pattern.get("exclude") for pattern in patterns):
        raise Broken("it only excludes. Put a glob that includes first, such as **.")
    return patterns


def expand_braces(glob: str) -> list[str]:
    if "{" not in glob:
        return [glob]
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=limits.GLOB_CHOICES.most)
    except (bracex.ExpansionLimitException, RecursionError) as error:
        too_many = f"has more than {limits.GLOB_CHOICES.most} alternatives. Use * for some."
        raise Broken(f'"{shorten(glob)}" {too_many}') from error


@lru_cache(maxsize=1024)
def _compile_glob(glob: str) -> list[Pattern]:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    _check_length(glob)
    singles = expand_braces(glob)
    patterns = []
    try:
        for single in singles:
            as_in_gitignore = re.sub(r"^(!?)\./", r"\1/", single)
            if as_in_gitignore.startswith("#"):  # which would make it a comment
                as_in_gitignore = "\\" + as_in_gitignore
            regex, includes = GitIgnoreBasicPattern.pattern_to_regex(as_in_gitignore)
            if regex is None:
                raise ValueError
            pattern = compile_regex(str(regex))[0]
            pattern.update({"text": glob, "glob": True, "exclude": not includes})
            patterns.append(pattern)
    except (ValueError, Broken) as error:
        raise Broken(f'"{shorten(glob)}" is not a glob. Write it as in .gitignore.') from error
    return patterns


def readings_of_glob(glob: str) -> list[str]:
    """Return each glob that the text stands for: `gen/ dist/` is two, and `$HOME\\.ssh` is `~/.ssh`.

    The glob as typed stays among its readings, unless it cannot be one, so nothing that it matched is lost.
    """
    found = [] if glob.endswith("\\") else [glob]
    found += [_respell_glob(part) for part in _split_globs(_unwrap_glob(glob))]
    return list(dict.fromkeys(found)) or [glob]


def looks_like_whole_glob(word: str) -> bool:
    """It ends as a glob does, and not as the first word of a name with a space in it."""
    return bool(_COMPLETE.search(word))


def _unwrap_glob(text: str) -> str:
    wrapped = _WRAPPED.fullmatch(text)
    return wrapped[wrapped.lastindex or 0] if wrapped else text


def _split_globs(text: str) -> list[str]:
    text = re.sub(r"\{[^{}]*\}", lambda braces: re.sub(r",\s+", ",", braces[0]), text)
    parts = []
    for between_bars in _BAR_OR_GROUP.sub(lambda found: "\n" if found["bar"] else found[0], text).split("\n"):
        words = [_unwrap_glob(word).strip("\"'") for word in _GAP.split(between_bars)]
        if len(words) > 1 and all(map(looks_like_whole_glob, words)):
            parts += words
        else:
            parts += _BEFORE_WILDCARD.split(_unwrap_glob(between_bars))
    return [part for part in parts if part]


def _respell_glob(glob: str) -> str:
    sign = "!" if glob.startswith("!") else ""
    path = _PROJECT.sub("", _HOME.sub("~", glob.removeprefix("!")))
    path = re.sub(r"/{2,}", "/", _WINDOWS_SLASH.sub("/", path))
    return sign + path


def _as_command(words: list[str]) -> Pattern:
    """Return the fields that a pattern has as a command. It has none if the table does not know its program."""
    if words.count("|") == 1:
        bar = words.index("|")
        feeder, fed = _as_command(words[:bar]), _as_command(words[bar + 1 :])
        return {**fed, "fed_by": {**feeder, "text": " ".join(words[:bar])}} if feeder and fed else {}
    roles = Roles(words)
    chain = roles.chain
    if not chain or not chain[0].program:
        return {}
    if len(chain) > 1 and chain[0].trait("language") and roles.last.end - roles.last.start > 1:
        chain = chain[1:]  # `python -m pip install` is a spelling of `pip install`
    pattern: Pattern = {"command": [_usual_words(invocation, roles) for invocation in chain]}
    if settings := [words[at] for at in roles.having("assignment")]:
        pattern["settings"] = settings
    last = roles.last
    is_one_spelling = len(words) == 1 and base_name(last.word) != last.name  # `docker-compose`, and nothing more
    if "/" in last.word or is_one_spelling:
        pattern["typed"] = last.word.removeprefix("./")
    ends_in_known_name = roles.of[-1] in ("program", "sub") and last.program is not None and last.program.is_listed
    if not ends_in_known_name:
        pattern["goes_on"] = True
    return pattern


def _usual_words(invocation: Invocation, roles: Roles) -> list[str]:
    """Return the program and its subcommands, and the rest as typed. Flags are respelt when they are compared."""
    words = [term.text for term in invocation.terms if term.role in ("program", "sub")]
    for at in range(invocation.start + 1, invocation.end):
        word = roles.words[at]
        if roles.of[at] != "sub" and word != "--":
            words.append(word)
        elif word not in words and "/" in word:
            words.append(word.partition("/")[2])  # `kubectl delete ns/shop`
    return words


def needs_of_plain(pattern: Pattern) -> list[list[str]]:
    """Return lists of folded literals. Whatever the pattern matches, as a command or as text, holds one of each."""
    # Outside a command the text is searched for as it was typed, so no literal may reach across a quote.
    typed = [word for word in _BREAKS.split(pattern["text"]) if word]
    if "command" not in pattern:
        literals = [word.partition("=")[0].rstrip("*") if word.startswith("-") else word for word in typed]
        return [[fold(text)] for text in literals if not _has_other_spellings(text)]
    needs = [[fold(setting.partition("=")[0])] for setting in pattern.get("settings", ())]
    for program, *words in pattern["command"] + pattern.get("fed_by", {}).get("command", []):
        needs.append(_spellings(program))
        for word in words:
            may_differ = is_flag(word) or re.search(r"[/*{]", word.removesuffix("-*"))  # a lister may give a path
            if not may_differ and (word in typed or word in _other_spellings()):
                needs.append(_spellings(word.removesuffix("*")))
    return needs


def _has_other_spellings(word: str) -> bool:
    """Short flags may be split or joined, and the table may know a long one by another name."""
    return word.startswith("-") and (not word.startswith("--") or word in TABLE)


def _spellings(word: str) -> list[str]:
    return sorted({fold(word), *_other_spellings().get(word, ())})


@cache
def _other_spellings() -> dict[str, set[str]]:
    """For each word of a usual spelling, the words that a line may hold in its place."""
    spellings: dict[str, set[str]] = {"run": {"pnpm", "yarn", "bun"}}  # which take a script's name with no `run`
    for before in TABLE.split(" means: ")[:-1]:
        names = before.rpartition(": ")[2]  # what follows the last field of the row above
        for name in re.findall(r"\[(.+?)\]", names):
            typed = name.split()
            for word in _program_for(typed).path:
                if word not in typed:
                    spellings.setdefault(word, set()).add(fold(typed[-1]))
    return spellings


def _program_for(words: list[str]) -> Program:
    program = look_up(words[0])
    assert program
    return program.descend(words[1:])
