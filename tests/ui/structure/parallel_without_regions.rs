fsm_core::state_machine! {
    machine Job {
        parallel state Running { after 1s => Running }
    }
}

fn main() {
    let _ = Job::state;
}
