"""PowerShell, to POSIX commands that do the same acts.

`parser` reads statements into `syntax`, with `words` for what is inside them. `translator` writes them out as POSIX
shell, `parameters` binds a cmdlet's arguments, and `cmdlets` says what each one does.
"""
