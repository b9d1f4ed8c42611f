fsm_core::state_machine! {
    machine Job {
        type Error = core::num::ParseIntError;
        final state Done { code: u8 = "1".parse()? }
    }
}

fn main() {
    let _ = Job::state;
}
