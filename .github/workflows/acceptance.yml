# The release gate on every platform. It runs for a change of version, for a
# version tag, and by hand.
name: acceptance

on:
  pull_request:
    paths: [internal/result/VERSION]
  push:
    branches: [main]
    tags: ["v*"] # GitHub applies no path filter to a tag
    paths: [internal/result/VERSION]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      run: ${{ steps.decide.outputs.run }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: decide
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: .ci/needs-acceptance >> "$GITHUB_OUTPUT"

  gate:
    needs: version
    if: needs.version.outputs.run == 'true'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [18, 22]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: "~> v2"
          install-only: true
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install uv wheel==0.48.0
      # Some tests name a version of Node.js. All others use the one on PATH.
      - uses: actions/setup-node@v5
        with:
          node-version: 18
      - run: echo "DRYFIT_TEST_NODE18=$(node -p process.execPath)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: |
          echo "DRYFIT_TEST_NODE22=$(node -p process.execPath)" >> "$GITHUB_ENV"
          npm ci --prefix .ci --ignore-scripts
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm run check
      - run: npm run demo
      - run: npm pack --dry-run
      - run: go run ./tools/releasegate -host
