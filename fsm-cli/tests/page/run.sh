#!/usr/bin/env bash
# Opens pages of `cargo fsm replay` in Chromium.
# Needs Node.js. Installs Chromium if it is missing, and the npm packages under target/.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
target=$here/../../../target

if ! command -v chromium >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends chromium
fi
cargo build --locked -p cargo-fsm --manifest-path "$here/../../Cargo.toml" --target-dir "$target"
mkdir -p "$target/replay-page"
cp "$here"/{package.json,page.test.js,sentry.jsonl} "$target/replay-page"
cd "$target/replay-page"
npm install --ignore-scripts --no-audit --no-fund --loglevel=error
CHROMIUM=$(command -v chromium) TOOL=$target/debug/cargo-fsm PACKAGE=$here \
    node --test --test-reporter=spec page.test.js
