"""How a user names entries on a command line."""


def is_named(path: str, name: str) -> bool:
    """A name is a file's, with as many of its folders as it takes, or a folder's. A layer's may leave out its number.

    One that ends in `.md` is only a file's, and one that ends in a slash only a folder's. The empty name stands for
    every entry.
    """
    name = name.replace("\\", "/").removeprefix("./")
    wanted = name.strip("/").removesuffix(".md")
    if not wanted:
        return True
    if not name.endswith("/") and f"/{path.removesuffix('.md')}".endswith(f"/{wanted}"):
        return True
    if name.endswith(".md"):
        return False
    numbered = (folder.partition("-") for folder in path.split("/")[:-1])
    return f"/{wanted}/" in f"/{path}" or any(number.isdecimal() and rest == wanted for number, _, rest in numbered)
