fsm_core::state_machine! {
    machine Job {
        parallel state Running {
            done => Over,
            state Work { final state Worked }
            state Log { every 1s => stay }
        }
        final state Over
    }
}

fn main() {
    let _ = Job::state;
}
