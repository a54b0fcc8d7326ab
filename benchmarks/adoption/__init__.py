"""Measure `jit adopt` on records of real repositories."""
