#!/usr/bin/env bash
# Runs the emulated image with a thermometer on its bus and without one, prints its log, and fails
# if that differs from the one in expected/. Needs qemu-system-arm.
set -euo pipefail
cd "$(dirname "$0")"

IMAGE=emulated ./cross.sh build
cargo build --locked --package decode
built=${CARGO_TARGET_DIR:-../target}
image=$built/thumbv7em-none-eabihf/board/emulated

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# Takes the expected log, commands for QEMU's monitor, and more options for QEMU.
run() {
    echo "== $1"
    # A reset clears the temperature, so the board starts paused and the monitor sets it.
    printf '%s\ncont\n' "$2" >"$scratch/monitor.in"
    : >"$scratch/monitor.out"
    # With `-icount`, time is counted in instructions, so a busy computer changes nothing.
    timeout 60 qemu-system-arm -machine mps2-an386 -display none -serial none -nic none \
        -icount shift=6,sleep=off -semihosting-config enable=on,target=native \
        -S -monitor "pipe:$scratch/monitor" -kernel "$image" "${@:3}" |
        "$built/debug/decode" "$image" | tee "$scratch/log"
    diff --unified "$1" "$scratch/log"
}

run expected/with-sensor.log "qom-set sensor temperature -12250" -device tmp105,id=sensor,address=0x48
run expected/without-sensor.log ""
