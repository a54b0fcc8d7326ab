"""See through the shell's spelling.

`scanner` parses a line into `syntax`. `line` follows it into `run`s, by `expand` and `programs`.
`rules` judges a pattern against those, by `plain` or by `regexes`, and `files` takes paths from them.
"""
