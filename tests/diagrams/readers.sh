#!/usr/bin/env bash
# Gives the diagrams in expected/ to Mermaid's parser, to Graphviz and to an SCXML interpreter.
# Needs Node.js. Installs Graphviz if it is missing, and the npm packages under target/.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$here/../../target/diagram-readers

if ! command -v dot >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends graphviz
fi
mkdir -p "$work"
cp "$here/package.json" "$here/readers.test.js" "$work"
cd "$work"
npm install --ignore-scripts --no-audit --no-fund --loglevel=error
DIAGRAMS=$here/expected node --test --test-reporter=spec readers.test.js
