"""The vocabulary's rows: keywords graded by how far they can be trusted."""

import re
from collections import defaultdict

from jit_context.compiler.index_writer import IndexWriter
from jit_context.compiler.layers import Reading
from jit_context.compiler.problems import Broken, Problem, shorten
from jit_context.compiler.settings import Settings
from jit_context.index import pattern
from jit_context.index.text import MOST_WORDS, base_forms, keyword_forms, normalise
from jit_context.model.entry import Entry

MOST_SHARING = 5


def add_keywords(writer: IndexWriter, reading: Reading, settings: Settings) -> dict[str, int]:
    """Returns the keywords that too many entries share, with their counts. Drops entries left with no trigger."""
    users: dict[str, dict[str, tuple[str, bool]]] = defaultdict(dict)
    kept = []
    for entry in reading.entries:
        line = reading.keyword_lines[entry.file]
        names = _name_words(entry) if entry.keywords else set()
        usable = False
        for keyword in entry.keywords:
            forms = keyword_forms(keyword)
            if fault := _fault(keyword, forms, settings):
                reading.problems.append(Problem("warning", entry.file, line, f'keywords: "{shorten(keyword)}" {fault}'))
                continue
            usable = True
            if re.search(r"^[.@#/$]\w+$|\w[+#]", keyword):
                blunt = f'keywords: "{keyword}" loses its punctuation, and fires on "{forms[0]}".'
                reading.problems.append(Problem("warning", entry.file, line, blunt))
            sure = " " in forms[-1] or forms[-1] in names
            for form in forms:
                users[form].setdefault(entry.id, (keyword, sure))
        if usable or entry.always or entry.judged or entry.paths or entry.before:
            kept.append(entry)
        else:
            dead = Broken("keywords: none can fire. Add one that can.", line)
            reading.problems.append(Problem.not_in_force(entry.file, dead))
    reading.entries = kept
    for form, entries in users.items():
        for id, (keyword, sure) in entries.items():
            writer.add(
                "word", form, id, "shared" if len(entries) > MOST_SHARING else "sure" if sure else "weak", keyword
            )
        # The sieve knows each keyword, each start of one (`credit `), and each word in one (` note`), and each that
        # follows another (`+note`).
        writer.keys.add(form)
        if " " in form:
            writer.keys.update(form[: gap.end()] for gap in re.finditer(" ", form))
            writer.keys.update("+" + word for word in form.split()[1:])
        writer.keys.update(" " + word for word in form.split())
    return {form: len(entries) for form, entries in sorted(users.items()) if len(entries) > MOST_SHARING}


def _name_words(entry: Entry) -> set[str]:
    stem = entry.file.rpartition("/")[2][:-3]
    words = set(" ".join(normalise(f"{entry.title} {stem}")).replace("-", " ").split())
    return words | {base for word in words for base in base_forms(word)}


def _fault(keyword: str, forms: list[str], settings: Settings) -> str:
    if not forms or (len(forms[-1]) <= 2 and re.search(r"[+#*]", keyword)):
        left = f'only "{forms[-1]}"' if forms else "nothing"
        return f"is {left} once punctuation is dropped, so it is left out. Spell it in letters."
    if forms[0].count(" ") >= MOST_WORDS:
        return f"has more than {MOST_WORDS} words, so it is left out. Shorten it."
    try:
        if settings.blacklist and pattern.search(settings.blacklist, forms[-1]):
            return "is blacklisted, so it is left out. Use a more telling word, or change config.env."
    except TimeoutError:
        settings.blacklist = None
        return "is left out, because the blacklist in config.env took too long on it. Simplify that pattern."
    return ""
