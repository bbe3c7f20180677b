name: yamlens
description: Finds YAML values that are not read as they were meant, with a prebuilt program.

inputs:
  paths:
    description: The files and folders to check, one on each line. By default, the whole workspace.
  exclude:
    description: Paths or patterns to leave out, one on each line.
  config:
    description: The settings to use, instead of the nearest yamlens.toml.
  baseline:
    description: The baseline to use, instead of the one in yamlens.toml.
  fail-on:
    description: The least severity that fails the step, warning or error.
    default: warning
  min-severity:
    description: The least severity that is shown, hint, warning or error.
    default: warning
  format:
    description: The format of the output, such as github, text or sarif.
    default: github
  output-file:
    description: A file to write the output to, instead of the log.
  release:
    description: A URL or a folder with the files of a release. By default, the release of the Action's own version.

runs:
  using: composite
  steps:
    - shell: bash
      # Inputs reach the script as variables, so that no shell ever reads them as code.
      run: bash "$GITHUB_ACTION_PATH/run"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_SEVERITY: ${{ inputs.min-severity }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT_FILE: ${{ inputs.output-file }}
        INPUT_RELEASE: ${{ inputs.release }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
