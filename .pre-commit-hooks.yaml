- id: syscomb-check
  name: syscomb check
  description: Finds faults, and missing or outdated translations. It needs no key.
  entry: syscomb check
  language: python
  pass_filenames: false # a changed source, glossary or setting can put any target out of date
  always_run: true
