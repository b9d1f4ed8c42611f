fsm_core::state_machine! {
    machine Job {
        type Error = u8;
        type Error = String;
        final state Done
    }
}

fn main() {
    let _ = Job::state;
}
