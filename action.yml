name: codesearch-drift
description: Hold a change to the guards in queries.txt, and check the searches in its scripts.
branding:
  icon: search
  color: orange
inputs:
  since:
    description: Only what changed since this commit can fail. Empty checks the whole tree.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  fail-on:
    description: The lowest level that fails the job. The default is that of the settings.
    default: ""
  working-directory:
    description: The folder to check.
    default: .
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install ripgrep and codesearch-drift
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-install" "$RUNNER_TEMP/codesearch-drift"'
    - name: Run both gates
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: PATH="$RUNNER_TEMP/codesearch-drift/bin:$PATH" "$GITHUB_ACTION_PATH/scripts/action-run"
