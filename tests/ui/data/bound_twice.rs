fsm_core::state_machine! {
    machine Pen {
        events { Line(x: u8, y: u8) }
        state Down { on Line(x, x) do { println!("{x}") } }
    }
}

fn main() {
    let _ = Pen::state;
}
