- id: jit-check
  name: jit check
  description: Check that every entry works, and that the files which it names still exist.
  entry: jit check
  language: python
  pass_filenames: false
  always_run: true # renaming any file can leave an entry behind
  verbose: true # or else warnings would not be shown
