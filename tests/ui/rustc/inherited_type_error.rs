fsm_core::state_machine! {
    machine Dial(turns: &mut u32) {
        events { Turn, Reset }
        on Reset do { *turns = "none" } => D0,
        state D0 { on Turn => D1 }
        state D1 { on Turn => D2 }
        state D2 { on Turn => D3 }
        state D3 { on Turn => D4 }
        state D4 { on Turn => D5 }
        state D5 { on Turn => D6 }
        state D6 { on Turn => D7 }
        state D7 { on Turn => D8 }
        state D8 { on Turn => D9 }
        state D9 { on Turn => D10 }
        state D10 { on Turn => D11 }
        state D11 { on Turn => D12 }
        state D12 { on Turn => D13 }
        state D13 { on Turn => D14 }
        state D14 { on Turn => D15 }
        state D15 { on Turn => D16 }
        state D16 { on Turn => D17 }
        state D17 { on Turn => D18 }
        state D18 { on Turn => D19 }
        state D19 { on Turn => D0 }
    }
}

fn main() {
    let _ = Dial::state;
}
