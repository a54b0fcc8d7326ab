"""One adapter for each coding agent. No code outside this package names one.

`HOST.py` has what the hook needs: the host's payloads, its replies, and where its settings are. `HOST_setup.py` has
what `jit init` and `jit doctor` need, and `HOST_transcripts.py` what `jit replay` needs.
"""
