"""Tell the kinds of word apart, and read the flags in one."""

from jit_context.shell.programs import Program


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").partition("[")[0].isidentifier()


def is_flag(word: str) -> bool:
    """A lone dash is none, nor is a message that starts as a list does: `- Fix the tax`."""
    return word[:1] == "-" and len(word) > 1 and " " not in word.partition("=")[0][:3]


def read_flags(word: str, program: Program) -> tuple[list[str], int]:
    """Return the flags in a word, in their usual spelling, and where in it the last one's value starts, or 0."""
    name, equals, _ = word.partition("=")
    after_name = len(name) + 1 if equals else 0
    if len(word) == 3 and equals:  # `cut -d=`
        after_name = 2
    if name[1:2] == "-" or name in program.usual or name[1:].isdigit() or "one-dash" in program.traits:
        return program.usual_flags(name), after_name
    letters = name[1:].partition(".")[0].rstrip("0123456789")
    if program.operands == ["any"] and word[:2] not in program.options and not _looks_like_cluster(letters):
        has_value_attached = word[1].isalpha() and not name[2:].islower()  # `-XDELETE`, but not `-force`
        return (program.usual_flags(word[:2]), 2) if has_value_attached else ([name], after_name)
    return _read_cluster(word, program)


def _read_cluster(word: str, program: Program) -> tuple[list[str], int]:
    flags: list[str] = []
    for at in range(1, len(word)):
        if word[at].isalpha():
            flags += program.usual_flags("-" + word[at])
            takes_rest = program.options.get(flags[-1], "script") != "script"  # `bash -ce CODE`
            if takes_rest or "-" + word[at] in program.traits.get("attached", ()):
                return flags, at + 1 if at + 1 < len(word) else 0
        elif flags:
            return flags, at + 1 if word[at] == "=" else at  # `-j4`, `-i.bak`
        elif not word[at].isdigit():  # digits may come first, as in `perl -0777pi`
            break
    return flags or [word], 0


def _looks_like_cluster(letters: str) -> bool:
    """`-rf` and `-fsSLOk` are several flags, but `-force` and `-destroy` are one."""
    vowels = sum(letters.count(vowel) for vowel in "aeiou")
    return letters.isalpha() and (len(letters) <= 4 or vowels <= 1) and not (len(letters) > 4 and letters.isupper())
