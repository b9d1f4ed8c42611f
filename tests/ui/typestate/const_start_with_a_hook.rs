fsm_core::state_machine! {
    machine Lamp {
        final state On { enter { println!("on") } }
    }
}

static LAMP: Lamp = Lamp::new();

fn main() {}
