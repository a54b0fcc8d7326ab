"""Importers: entries converted from other tools' rules, and from instruction files."""
