name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      # The compile-fail tests compare the compiler's own wording on this version.
      - run: |
          rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt,rust-analyzer,rust-src --target thumbv7em-none-eabihf
          rustup default 1.95
      # `.ci/run` installs these itself only where it runs as root.
      - run: sudo apt-get update && sudo apt-get install --yes graphviz tmux
      - run: bash .ci/run
