# Uses the composite action as its users do. actionlint checks this use against
# the action's inputs.
name: action

on:
  pull_request:
    paths: [action.yml, .github/action*.sh]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: dryfit
        uses: ./
        with:
          check: adapter
          args: |
            examples/manifest/example.json
            --strict
      - shell: bash
        env:
          OUTCOME: ${{ steps.dryfit.outputs.outcome }}
        run: test "$OUTCOME" = compatible
