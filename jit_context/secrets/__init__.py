"""Find secret values in text and in files, for masking, for `only_if: shows-secret`, and for what Jev is sent.

With the `secrets` layer, the output of every call is searched. So the patterns are written as string searches:
importing `re` would cost more than searching 100 KB does.
"""

MASK_TEXT = "[jit:masked]"  # takes a secret's place in what the agent sees
REDACTED = "[REDACTED]"  # and in what is sent away or stored
