fsm_core::state_machine! {
    async machine Job {
        state Running {
            task { async { true } }
            done true => Done,
        }
        final state Done
    }
}

fn main() {
    let _ = Job::state;
}
