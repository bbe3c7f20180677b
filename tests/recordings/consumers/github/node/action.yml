name: Label
description: Labels a pull request
inputs:
  token:
    description: Writes the labels
    default: ${{ github.token }}
runs:
  using: node24
  pre: dist/before.js
  main: dist/index.js
  post: dist/after.js
  post-if: success()
