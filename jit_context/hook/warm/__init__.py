"""The helper of `jit init --warm`: a process that keeps the engine loaded, and answers the hook's calls."""
