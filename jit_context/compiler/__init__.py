"""Frontmatter -> checked entries -> indexes."""
