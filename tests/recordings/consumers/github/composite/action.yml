name: Prepare
description: Installs the tools
inputs:
  version:
    description: The release to install
    required: false
    default: latest
outputs:
  path:
    description: Where it is
    value: ${{ steps.install.outputs.path }}
runs:
  using: composite
  steps:
    - uses: actions/cache@v4
      if: inputs.version != 'latest'
      with:
        path: tools
        key: tools
    - name: Install
      id: install
      run: ./install
      shell: bash
      working-directory: scripts
      continue-on-error: true
      env:
        VERSION: ${{ inputs.version }}
