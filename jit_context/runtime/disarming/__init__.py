"""Tell the user of a call that would switch rules off, before it runs: afterwards, no hook may be left to do so."""
