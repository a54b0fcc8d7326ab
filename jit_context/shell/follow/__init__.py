"""The parts of following a line that only some lines need. `shell/line.py` loads each when it meets its case."""
