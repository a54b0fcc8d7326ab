"""The names that an import statement binds."""

from jit_context.shell.scripts.tokens import GROUP, STRING, Token


def bindings(language: str, statement: list[Token]) -> list[tuple[str, str, str]]:
    """Each name, with its module and the member of it: "" for the module itself, and `*` for all."""
    keyword, rest = statement[0].text, statement[1:]
    if language == "node" and keyword == "import":
        return _javascript(rest)
    if language == "perl" and keyword == "use" and rest and not rest[0].text.lstrip("v").isdigit():
        return [("", rest[0].text, "")]
    if language != "python":
        return []
    if keyword == "import":
        found = []
        for module, alias in _clauses(rest):
            package = module.partition(".")[0]
            found.append((alias, module, "") if alias else (package, package, ""))
        return found
    texts = [token.text for token in rest]
    if keyword != "from" or "import" not in texts:
        return []
    middle = texts.index("import")
    module = "".join(texts[:middle])
    return [(alias or member, module, member) for member, alias in _clauses(rest[middle + 1 :])]


def _javascript(tokens: list[Token]) -> list[tuple[str, str, str]]:
    if len(tokens) < 3 or tokens[-1].kind != STRING or not tokens[-1].children:
        return []
    module, names = tokens[-1].children[0].text, tokens[:-2]
    members = _clauses([token for token in names if token.kind == GROUP])
    wholes = _clauses([token for token in names if token.kind != GROUP])
    return [(alias or name, module, name) for name, alias in members] + [
        (alias or name, module, "") for name, alias in wholes
    ]


def _clauses(tokens: list[Token]) -> list[tuple[str, str]]:
    """Each name of `a, b as c`, which may stand in brackets, with its alias."""
    inside = [child for token in tokens for child in (token.children if token.kind == GROUP else [token])]
    spelt = "".join(" " if token.text == "as" else token.text.strip() for token in inside)
    parted = [clause.partition(" ") for clause in spelt.split(",") if clause]
    return [(name, alias) for name, _, alias in parted]
