"""A command line to its commands and files. It knows no entry.

`scanner` parses a line into `syntax`. `line` follows it into `run`s, filling in words by `expand`. `roles` explains
each word from the table that `programs` reads, and `files` finds the paths. The rest is loaded when a line needs it.
"""
