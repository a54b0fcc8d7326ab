"""Register the hooks with a host, and take them out again."""
