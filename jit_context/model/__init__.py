"""What the other packages talk about. No files, and no host."""
