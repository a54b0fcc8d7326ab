"""Read a command line into its commands and files. Nothing here knows of entries.

`line` is the way in. `scanner` parses the text into `syntax`, and `follower` follows that into `run`s, filling in words
by `expand`. `roles` explains each word from the table that `programs` reads, and `files` finds the paths. PowerShell,
cmd and scripts are translated into POSIX text, which the same follower reads.
"""
