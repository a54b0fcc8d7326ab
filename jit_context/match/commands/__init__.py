"""Judge a pattern against a command line."""
