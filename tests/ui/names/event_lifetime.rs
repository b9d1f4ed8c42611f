fsm_core::state_machine! {
    machine Reader<'event> {
        events { Data(bytes: &[u8]) }
        state Reading { name: &'event str, on Data => stay }
    }
}

fn main() {
    Reader::start("log").data(&[1]);
}
