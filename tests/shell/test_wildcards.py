import fnmatch
import random

from jit_context.shell.wildcards import fits


def test_patterns_agree_with_the_standard_library():
    chance = random.Random(3)
    items = ["a", "b", ".", "*", "*", "?", "[ab]", "[!a]", "[a-c]"]
    fitting = 0
    for _ in range(3000):
        pattern = "".join(chance.choices(items, k=chance.randint(0, 5)))
        name = "".join(chance.choices("abc.", k=chance.randint(0, 5)))
        assert fits(pattern, name) == fnmatch.fnmatchcase(name, pattern), (pattern, name)
        fitting += fits(pattern, name)
    assert fitting > 300
