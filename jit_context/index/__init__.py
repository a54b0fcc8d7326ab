"""The index format, look-up and text normalisation, shared by the build and the hook."""
