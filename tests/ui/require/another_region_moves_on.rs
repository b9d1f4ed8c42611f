fsm_core::state_machine! {
    machine Ferry {
        events { Leave, Return, Close }

        require Home always reachable,

        parallel state Day {
            state Boat { state Home { on Leave => Away } state Away { on Return in Open => Home } }
            state Port { state Open { on Close => Closed } final state Closed }
        }
    }
}

fn main() {}
