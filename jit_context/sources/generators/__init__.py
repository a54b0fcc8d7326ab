"""Generators: entries drawn from what a repository already holds."""
