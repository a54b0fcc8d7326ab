"""Python, JavaScript, Perl and Ruby given on a command line, to the files and commands that they spell out.

`syntax` cuts the code up. `reader` follows its expressions as far as their `values` are literal, and hands each call to
`acts`, which knows from `library` what it does. Nothing is run.
"""
