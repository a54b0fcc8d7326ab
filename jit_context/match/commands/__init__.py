"""Judge a pattern against a command line.

`find` picks the way to compare, by the kind of pattern: `known_programs`, `phrases` or `regexes` for one command, and
`whole_line` if none of those matches. Each match is a `Found`.
"""
