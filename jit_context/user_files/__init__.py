"""The one reader and the one writer of users' text files. The hook's common path never imports it.

with user_files.locked(project_root):
    notes = user_files.read(path, missing_ok=True)
    user_files.write({path: notes.text + "One more line.\\n"}, as_read=[notes])
"""

from jit_context.user_files.locking import locked
from jit_context.user_files.reading import TextFile, Unreadable, decode, read, text_or_empty
from jit_context.user_files.writing import write

__all__ = ["TextFile", "Unreadable", "decode", "locked", "read", "text_or_empty", "write"]
