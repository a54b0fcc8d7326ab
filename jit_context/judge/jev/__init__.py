"""Hits -> confirmed hits, by asking Jev, a small hosted yes/no model."""
