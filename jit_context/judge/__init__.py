"""Hits to confirmed hits."""
