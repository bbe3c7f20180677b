on:
  workflow_call:
    inputs:
      folder:
        description: What to scan
        type: string
        required: false
        default: src
      strict:
        type: boolean
        default: true
    secrets:
      token:
        description: Reads the advisories
        required: true
    outputs:
      count:
        description: How many were found
        value: ${{ jobs.scan.outputs.count }}
jobs:
  scan:
    runs-on: ubuntu-latest
    environment: scanning
    container: alpine:3
    strategy:
      matrix: ${{ fromJSON(vars.TARGETS) }}
    outputs:
      count: ${{ steps.scan.outputs.count }}
    steps:
      - id: scan
        run: ./scan
  report:
    needs: scan
    uses: example/flows/.github/workflows/report.yml@v2
    secrets:
      token: ${{ secrets.token }}
