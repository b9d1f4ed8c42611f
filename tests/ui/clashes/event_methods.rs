fsm_core::state_machine! {
    machine Client {
        events { HttpGet, HTTPGet }
        state Idle { on HttpGet | HTTPGet => Idle }
    }
}

fn main() {
    Client::start().http_get();
}
