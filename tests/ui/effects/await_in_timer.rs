fsm_core::state_machine! {
    async machine Job {
        state Waiting { after delay().await => Done }
        final state Done
    }
}

fn main() {
    let _ = Job::state;
}
