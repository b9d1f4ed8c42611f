fsm_core::state_machine! {}

fn main() {}
