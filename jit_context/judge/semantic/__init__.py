"""A judge that runs on this machine: a small model that turns a text into a vector of its meaning."""
