"""The process that a host starts."""
