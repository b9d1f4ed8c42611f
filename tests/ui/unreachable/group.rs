fsm_core::state_machine! {
    machine Door {
        events { Open, Close }

        state Closed { on Open => Opened }
        state Opened { on Close => Closed }
        state Repair {
            on Close => Closed,

            state Waiting { after 1h => Working }
            state Working {}
        }
    }
}

fn main() {}
