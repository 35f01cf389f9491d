name: loopdiscovery check
description: Fail a change that unwires a hook, breaks a link that agents follow, or takes away the Gate behind a rule
inputs:
  path:
    description: The repository, or a folder in it
    default: "."
  base:
    description: >-
      Report only what became worse since this revision, which must be in the clone.
      By default it is the base of a pull request or merge group. An empty value checks the whole repository.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  fail-on:
    description: One of error, warning, note and never. By default the settings decide
    default: ""
  sarif-file:
    description: Also write SARIF to this file
    default: ""
  python-version:
    description: The Python that runs the check, 3.11 or later
    default: "3.13"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false
    - id: install
      name: Install loopdiscovery
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/loopdiscovery"
        bin="$RUNNER_TEMP/loopdiscovery/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/loopdiscovery/Scripts"
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "command=$bin/loopdiscovery" >> "$GITHUB_OUTPUT"
    - name: Check
      shell: bash
      env:
        LOOPDISCOVERY: ${{ steps.install.outputs.command }}
        CHECKED_PATH: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        options=(--format=github "--also=markdown=$GITHUB_STEP_SUMMARY")
        [ -z "$BASE" ] || options+=("--base=$BASE")
        [ -z "$FAIL_ON" ] || options+=("--fail-on=$FAIL_ON")
        [ -z "$SARIF_FILE" ] || options+=("--also=sarif=$SARIF_FILE")
        "$LOOPDISCOVERY" check "${options[@]}" -- "$CHECKED_PATH"
