#!/usr/bin/env bash
# Links the image with each button, and prints their flash and static RAM in bytes.
# Fails if the macro's image needs over 10% more of either. Needs `size`, from binutils.
set -euo pipefail
cd "$(dirname "$0")"

measure() {
    ./cross.sh build "$@" >&2 &&
        size "${CARGO_TARGET_DIR:-target}/thumbv7em-none-eabihf/release/board" |
        awk 'NR == 2 { print $1 + $2, $2 + $3 }'
}

by_hand=$(measure --features by-hand)
by_macro=$(measure)

echo "$by_macro $by_hand" | awk '{
    printf "%-14s %6s %6s\n", "", "flash", "RAM"
    printf "%-14s %6d %6d\n", "state_machine!", $1, $2
    printf "%-14s %6d %6d\n", "by hand", $3, $4
    printf "%-14s %6.2f %6.2f\n", "ratio", $1 / $3, $2 / $4
    exit ($1 > 1.1 * $3 || $2 > 1.1 * $4)
}'
