"""Event + index -> hits."""
