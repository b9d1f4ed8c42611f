fsm_core::state_machine! {
    machine Washer {
        events { Full, Hot }

        parallel state Prepare {
            state Water { state Filling { on Full => Filled } final state Filled }
            state Heater { state Heating { on Hot => Warm } state Warm }
        }
    }
}

fn main() {}
