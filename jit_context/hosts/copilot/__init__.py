"""Copilot CLI, and VS Code, which shares its files."""
