"""A command line to its commands and files. It knows no entry.

`scanner` parses a line into `syntax`. `line` follows it into `run`s, by `expand` and `programs`, and `files` takes
paths from those.
"""
