- id: codesearch-drift
  name: codesearch-drift
  description: Audit the queries in queries.txt against the tree.
  entry: codesearch-drift audit
  language: python
  # A change to any file, or its removal, can change what a query finds.
  always_run: true
  pass_filenames: false

- id: codesearch-drift-scan
  name: codesearch-drift scan
  description: Check the grep, rg and git grep commands in the changed files.
  entry: codesearch-drift scan
  language: python
  types: [text]
  # One process already uses every core.
  require_serial: true
