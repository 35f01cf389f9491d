- id: loopdiscovery-check
  name: loopdiscovery check
  description: Fails on broken links that agents follow, stale commands, unwired assets and broken contracts
  entry: loopdiscovery check
  language: python
  # Deleting or renaming any file can break a link, so the whole repository is read on every commit.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
