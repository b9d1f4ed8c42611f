struct Pin;

struct Bus {
    pin: Pin,
}

fsm_core::state_machine! {
    machine Driver {
        events { Stop }
        state On { bus: Bus, on Stop => Off { pin: bus.pin } }
        final state Off { pin: Pin }
    }
}

fn main() {}
