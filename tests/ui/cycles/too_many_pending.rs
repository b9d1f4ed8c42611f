fsm_core::state_machine! {
    machine Pump {
        events { Tick, Burst, Flood }

        state Busy {
            on Flood raise Burst raise Burst raise Burst raise Burst raise Burst raise Burst,
            on Burst
                raise Tick raise Tick raise Tick raise Tick raise Tick raise Tick
                raise Tick raise Tick raise Tick raise Tick raise Tick raise Tick,
            on Tick => stay,
        }
    }
}

fn main() {}
