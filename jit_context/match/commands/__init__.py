"""Judge a pattern against a command line.

`find` picks the way to compare, by the kind of pattern: `words` for a program of the table, `phrases` for other plain
text, or `regexes`. Each match is a `Found`.
"""
