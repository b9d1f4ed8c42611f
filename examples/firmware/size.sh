#!/usr/bin/env bash
# Links the image with each button, and prints their flash and static RAM in bytes.
# Fails if the macro's image needs over 35% more flash than the one on ticks, or more RAM.
# Needs `size`, from binutils.
set -euo pipefail
cd "$(dirname "$0")"

measure() {
    ./cross.sh build "$@" >&2 &&
        size "${CARGO_TARGET_DIR:-../target}/thumbv7em-none-eabihf/board/board" |
        awk 'NR == 2 { print $1 + $2, $2 + $3 }'
}

on_ticks=$(measure --features by-hand-ticks)
on_duration=$(measure --features by-hand)
by_macro=$(measure)

echo "$by_macro $on_duration $on_ticks" | awk '
function row(name, flash, ram) {
    printf "%-21s %5d %4d %12.2f %10.2f\n", name, flash, ram, $1 / flash, $2 / ram
}
{
    printf "%-21s %5s %4s %12s %10s\n", "", "flash", "RAM", "flash ratio", "RAM ratio"
    row("state_machine!", $1, $2)
    row("by hand, on Duration", $3, $4)
    row("by hand, on u32 ticks", $5, $6)
    exit ($1 > 1.35 * $5 || $2 > $6)
}'
