fsm_core::state_machine! {
    machine Car {
        events { Start }
        state Parked { on Start => Driving { speed: 1 } }
        parallel state Driving {
            on Start => Parked,
            state Engine { speed: u8 }
            state Wipers { speed: u8 }
        }
    }
}

fn main() {
    let _ = Car::state;
}
