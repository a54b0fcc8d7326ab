"""Why did nothing fire? `checks` lists all that `jit doctor` looks at."""
