"""See through the shell's spelling: `scanner` parses a line, `runs` follows it, `rules` judges it."""
