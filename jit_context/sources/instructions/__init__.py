"""Instruction files such as AGENTS.md: split them into entries, shrink them, and index the entries in them."""
