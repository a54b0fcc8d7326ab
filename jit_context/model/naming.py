"""How a user names entries on a command line."""


def is_named(path: str, name: str) -> bool:
    """A name is a file's, with as many of its folders as it takes, or a folder's. A layer's may leave out its number.

    The empty name stands for every entry.
    """
    wanted = name.replace("\\", "/").removeprefix("./").strip("/").removesuffix(".md")
    if not wanted or f"/{wanted}/" in f"/{path.removesuffix('.md')}/":
        return True
    folders = path.split("/")[:-1]
    return any(number.isdecimal() and rest == wanted for number, _, rest in (one.partition("-") for one in folders))
