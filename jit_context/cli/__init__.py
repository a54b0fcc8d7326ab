"""One file per command. Each parses, calls and prints."""
