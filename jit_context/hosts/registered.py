"""The hosts, for code that reads their settings."""

from jit_context.hosts.wires import every_host as every_host
