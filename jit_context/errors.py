"""The one error that the command line shows without a traceback."""


class JitError(Exception):
    """Says what is wrong, and what to do about it."""
