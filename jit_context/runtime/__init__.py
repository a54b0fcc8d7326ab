"""All that changes something: trees, the stored session, the log and background work."""
