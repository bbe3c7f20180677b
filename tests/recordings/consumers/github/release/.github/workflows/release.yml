name: Release
on:
  release:
    types: [published]
  workflow_run:
    workflows:
      - Build
    types:
      - completed
  workflow_dispatch:
    inputs:
      target:
        description: Where to ship
        type: choice
        required: true
        default: staging
        options:
          - staging
          - live
      rehearse:
        type: boolean
        default: false
      copies:
        type: number
        default: 2
permissions: read-all
jobs:
  package:
    runs-on:
      group: builders
      labels:
        - linux
    container:
      image: registry.example/builder:7
      credentials:
        username: builder
        password: ${{ secrets.BUILDER }}
      volumes:
        - cache:/cache
    outputs:
      digest: ${{ steps.pack.outputs.digest }}
    defaults:
      run:
        shell: sh
    env: &shared
      CHANNEL: stable
    steps:
      - id: pack
        run: make package
  ship:
    needs:
      - package
    runs-on: [self-hosted, linux]
    continue-on-error: ${{ inputs.rehearse }}
    concurrency: shipping
    environment:
      name: live
      url: https://shop.example
    permissions:
      id-token: write
      packages: write
    env: *shared
    steps:
      - run: make ship
  announce:
    needs: [package, ship]
    uses: example/flows/.github/workflows/announce.yml@v2
    with:
      channel: releases
      loud: true
      repeats: 2
    secrets: inherit
