"""Names for annotations in the modules that the hook loads, where importing `typing` would cost a third of its time.

A type checker sees the real ones. Any other module imports from `typing` as usual.
"""

__all__ = [
    "TYPE_CHECKING",
    "Any",
    "Callable",
    "Collection",
    "Iterable",
    "Iterator",
    "Protocol",
    "Sequence",
    "TypeVar",
    "TypedDict",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
    from typing import Any, Protocol, TypedDict, TypeVar
else:
    from _collections_abc import Callable, Collection, Iterable, Iterator, Sequence  # which `os` has loaded

    Any = Protocol = object

    def TypeVar(name: str) -> type:
        return object

    class TypedDict(dict):
        def __init_subclass__(cls, total: bool = True) -> None:
            pass
