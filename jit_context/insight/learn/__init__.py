"""Draft lessons from what went wrong in a project's past sessions, with no model."""
