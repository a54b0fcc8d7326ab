"""The hosts' transcripts, read back as the events that the hook would have been given."""
