"""One adapter for each coding agent. No code outside this package names one."""
