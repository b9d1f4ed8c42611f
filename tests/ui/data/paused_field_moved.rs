fsm_core::state_machine! {
    machine Job {
        events { Next }
        state Open {
            log: String,
            state Draft {
                text: String,
                on Next => push Sent { body: text },
            }
            state Sent { body: String, copy: String = String::new(), on Next => pop }
        }
    }
}

fn main() {
    let _ = Job::state;
}
