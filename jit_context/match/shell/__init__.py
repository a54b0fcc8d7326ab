"""See through the shell's spelling.

`scanner` parses a line. `line` follows it into `run`s, with `expand` for its words and `programs` for their roles.
`rules` judges a pattern against those, by `plain` or by `regexes`, and `files` takes paths from them.
"""
