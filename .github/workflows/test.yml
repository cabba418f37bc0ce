name: test

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: '43 1 * * *'

permissions:
  contents: read

concurrency:
  group: test-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    # The scripts install Debian's packages by name.
    container: debian:12
    timeout-minutes: ${{ github.event_name == 'schedule' && 120 || 60 }}
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - if: github.event_name != 'schedule'
        run: .ci/run
      - name: Every check, each night
        if: github.event_name == 'schedule'
        run: scripts/test --all
