use graphs::Library::{ByHand, RustFsm, Smlang, StateMachines, Statig};

fn main() -> std::io::Result<()> {
    graphs::write_entrants(&[ByHand, Statig, Smlang, RustFsm, StateMachines])
}
