fsm_core::state_machine! {
    machine Job {
        type Error = core::num::ParseIntError;
        final state Done { enter { "1".parse::<u8>()?; } }
    }
}

fn main() {
    let _ = Job::state;
}
