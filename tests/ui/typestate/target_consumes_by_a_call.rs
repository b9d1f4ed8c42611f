struct Bus;

impl Bus {
    fn split(self) -> u8 {
        0
    }
}

fsm_core::state_machine! {
    machine Driver {
        events { Stop, Read }
        state On { bus: Bus, on Stop => Off { pin: bus.split() } }
        state Off { pin: u8, bytes: Vec<u8> = Vec::new(), on Read => Done { text: String::from_utf8(bytes).unwrap() } }
        final state Done { text: String }
    }
}

fn main() {}
