"""Layers that are copied in from elsewhere: ready-made ones, folders and git repositories."""
