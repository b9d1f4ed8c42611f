fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // defmt keeps its format strings in a section of its own, which is never flashed.
    println!("cargo::rustc-link-arg-bin=emulated=-Tdefmt.x");
}
