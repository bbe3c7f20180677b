name: Render
description: Renders the manual
runs:
  using: docker
  image: Dockerfile
  entrypoint: /render
  args:
    - --strict
    - manual
  env:
    THEME: plain
