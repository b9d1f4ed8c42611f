fsm_core::state_machine! {
    machine Job {
        done do { println!("over") }
        final state Done
    }
}

fn main() {
    let _ = Job::state;
}
