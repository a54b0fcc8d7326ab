"""The helper: a process that keeps the engine loaded beside a host, and answers its hook's calls."""
