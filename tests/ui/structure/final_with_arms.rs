fsm_core::state_machine! {
    machine Job {
        events { Retry }
        state Running { after 1s => Done }
        final state Done { on Retry => Running }
    }
}

fn main() {
    let _ = Job::state;
}
