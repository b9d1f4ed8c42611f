fsm_core::state_machine! {
    machine Job {
        final state Done { final state Filed }
    }
}

fn main() {
    let _ = Job::state;
}
