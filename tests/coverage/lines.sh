#!/usr/bin/env bash
# Checks that llvm-cov counts each line of main.rs as its comment says.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Only the tools of the compiler's own LLVM can read its profiles.
tools=$(rustc --print target-libdir)/../bin
if [[ ! -x $tools/llvm-cov ]]; then
    version=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
    tools=$PWD/target/llvm-$version/bin
    if [[ ! -x $tools/llvm-cov ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: llvm-cov is not installed; run: rustup component add llvm-tools" >&2
            exit 1
        fi
        micromamba create --quiet --yes --prefix "${tools%/bin}" --channel conda-forge "llvm-tools=$version" >&2
    fi
fi

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
program=$(cargo rustc --locked --test coverage --message-format json-render-diagnostics -- -C instrument-coverage |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p')
LLVM_PROFILE_FILE=$folder/raw "$program" --quiet
"$tools/llvm-profdata" merge "$folder/raw" -o "$folder/merged"

"$tools/llvm-cov" show "$program" -instr-profile "$folder/merged" -show-instantiations=false tests/coverage/main.rs |
    awk -F '|' '
        /\/\/ runs$/ { marked++; if ($2 + 0 == 0) { print "not counted:" $0; wrong++ } }
        /\/\/ missed$/ { marked++; if ($2 !~ /^ *0$/) { print "not shown as missed:" $0; wrong++ } }
        END { print marked - wrong " of " marked + 0 " lines are counted rightly"; exit (wrong > 0 || marked == 0) }'
