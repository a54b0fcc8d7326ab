"""How well entries are picked. See README.md here."""
