# A change to one file can cause a finding in another, so both hooks check the
# whole repository. always_run covers commits that only delete files, which
# pre-commit never lists.
- id: gdnetlint
  name: gdnetlint
  description: Find multiplayer mistakes in Godot projects. Builds gdnetlint from source.
  entry: gdnetlint check
  language: golang
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.0.0"

- id: gdnetlint-system
  name: gdnetlint
  description: Find multiplayer mistakes in Godot projects. Uses the gdnetlint on PATH.
  entry: gdnetlint check
  language: system
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.0.0"
