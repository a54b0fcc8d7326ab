"""Methods of paths, open files, strings, lists and database connections."""

from jit_context.shell.scripts import library
from jit_context.shell.scripts.acts import Acts
from jit_context.shell.scripts.values import UNKNOWN, Value, formatted, joined_path, listed, path_object

_SQL_VERBS = ("select", "insert", "update", "delete", "drop", "truncate", "alter", "create", "begin", "with", "pragma")


def call_method(acts: Acts, owner: Value, method: str, given: list[Value], options: dict[str, Value]) -> Value:
    """Note what the call does, and return its result."""
    first = given[0] if given else Value()
    if method == "items" and (owner.options or owner.secret == ""):
        acts.spend(len(owner.options))
        return owner.pairs()
    if method in library.SAME_METHODS.split():
        return owner
    if owner.is_path:
        return _on_path(acts, owner, method, given, options)
    if method in ("write", "puts", "print") and owner.is_open_for_writing:
        acts.write(owner, first)
    elif method in library.SAVING_METHODS:
        acts.write(first, Value())
    elif method in library.SQL_METHODS and is_sql(first.text):
        acts.spend(sum(map(len, first.texts)))
        acts.queries += first.texts
    elif method == "format" and owner.texts:
        return formatted(owner, given, "{}", acts.spend)
    elif method == "split" and owner.texts and first.text in (" ", UNKNOWN):
        acts.spend(len(owner.text))
        return listed([Value(word) for word in owner.text.split()])
    elif method == "join" and (owner.items or first.items):
        words, separator = (owner, first) if owner.items else (first, owner)
        acts.spend(len(separator.text) * len(words.spread()))
        return acts.concatenate(words.spread(), separator.text)
    return Value()


def _on_path(acts: Acts, path: Value, method: str, given: list[Value], options: dict[str, Value]) -> Value:
    if method in ("rglob", "iterdir"):
        below = [Value("**"), *given] if given else [Value("*")]
        return path_object(joined_path([path, *below], acts.spend))
    if method in library.PATH_METHODS:
        return acts.do(library.PATH_METHODS[method], method, [path, *given], options)
    return Value()


def is_sql(text: str) -> bool:
    words = text.lstrip()[:20].lower().replace(";", " ").split()
    return len(words) > 1 and words[0] in _SQL_VERBS
