fsm_core::state_machine! {
    machine Door {
        events { Open, Close }

        state Closed {
            on _ => stay,
            on Open => Opened,
        }
        state Opened { on Close => Closed }
    }
}

fn main() {}
