#!/usr/bin/env bash
# Runs a cargo command on the board's image, for example: ./cross.sh build
# With IMAGE=emulated it takes the image for QEMU.
set -euo pipefail
cd "$(dirname "$0")"

target=thumbv7em-none-eabihf
image=${IMAGE:-board}
options=(--locked --profile board --target "$target" --bin "$image" --features "$image")

if [[ ! -d $(rustc --print target-libdir --target "$target") ]]; then
    # Without the target, build `core` from the compiler's sources, which conda-forge packages.
    version=$(rustc --version | cut -d' ' -f2)
    sources=$(realpath -m "${CARGO_TARGET_DIR:-../target}/rust-src-$version")
    if [[ ! -d $sources/lib/rustlib ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "error: the target is not installed; run: rustup target add $target" >&2
            exit 1
        fi
        micromamba create --quiet --yes --prefix "$sources" --channel conda-forge "rust-src=$version" >&2
    fi
    # This is cargo's only way to use sources that are outside the toolchain.
    export __CARGO_TESTS_ONLY_SRC_ROOT=$sources/lib/rustlib/src/rust/library
    export RUSTC_BOOTSTRAP=1
    options+=(-Zbuild-std=core)
fi

exec cargo "$1" "${options[@]}" "${@:2}"
