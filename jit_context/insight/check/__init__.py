"""`jit check`: is every tree of a checkout sound, and still true to the files around it? It writes nothing."""
