fsm_core::state_machine! {
    machine Job {
        events { Next }
        state Open {
            log: String,
            state Draft {
                text: String,
                on Next => Sent { body: log },
            }
            state Sent { body: String, copy: String = String::new(), on Next => stay }
        }
    }
}

fn main() {
    let _ = Job::state;
}
