#!/usr/bin/env bash
# Runs check.py with the toolchain's rust-analyzer, or else installs Debian's.
set -euo pipefail
cd "$(dirname "$0")/../.."

server=rust-analyzer
if ! $server --version >/dev/null 2>&1; then
    server=/usr/bin/rust-analyzer
    if [[ ! -x $server ]]; then
        apt-get update -qq
        apt-get install -qq --yes --no-install-recommends rust-web-analyzer rust-web-src
    fi
    RUST_SRC_PATH=$(dpkg -L rust-web-src | grep -x '/usr/src/[^/]*/library')
    export RUST_SRC_PATH
fi
cargo build --locked -p cargo-fsm
PATH=${CARGO_TARGET_DIR:-$PWD/target}/debug:$PATH timeout 600 python3 tests/editor/check.py $server target/editor
