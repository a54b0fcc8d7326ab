"""The facts that `only_if` asks of the disk, once a rule's trigger has fired.

Each fact is a module with one function, `at_stake(run, file, inquiry)`. It returns a line for the refusal, or "" if
nothing is at stake. If it cannot tell, it raises `Unknown`, and the rule holds.
"""
