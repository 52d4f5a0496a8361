name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  # .ci/run for each change. Weekly and on request, each step of .ci/full in a job of its own.
  plan:
    runs-on: ubuntu-24.04
    outputs:
      commands: ${{ steps.list.outputs.commands }}
    steps:
      - uses: actions/checkout@v4
      - id: list
        run: |
          case $GITHUB_EVENT_NAME in
            push | pull_request) commands='[".ci/run"]' ;;
            *) commands=$(.ci/full --list | jq --raw-input --null-input --compact-output '[".ci/full " + inputs]') ;;
          esac
          echo "commands=$commands" >>"$GITHUB_OUTPUT"

  check:
    name: ${{ matrix.command }}
    needs: plan
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        command: ${{ fromJSON(needs.plan.outputs.commands) }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/reproboost/actions-*
          key: bazel-${{ matrix.command }}-${{ github.sha }}
          restore-keys: bazel-${{ matrix.command }}-
      # Bazel's sandbox, which keeps test clusters on the loopback, needs user namespaces.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: ${{ matrix.command }}
