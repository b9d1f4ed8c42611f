fsm_core::state_machine! {
    machine Gun {
        events { Fire }
        #[fsm(get)] state: u8 = 0,
        state Ready { #[fsm(get)] fire: bool = false, on Fire => Ready }
    }
}

fn main() {}
