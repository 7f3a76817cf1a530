name: syscomb check
description: Finds faults, and missing or outdated translations. It needs no key.
inputs:
  path:
    description: The project's folder, or a file or folder in it
    default: .
runs:
  using: composite
  steps:
    - name: Install syscomb
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/syscomb"
        "$RUNNER_TEMP/syscomb/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check the translations
      shell: bash
      env:
        CHECKED_PATH: ${{ inputs.path }}
      run: |
        "$RUNNER_TEMP/syscomb/bin/syscomb" check --format github -- "$CHECKED_PATH"
