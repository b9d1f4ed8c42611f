//! However the used machine is declared and imported, and whatever options its host has.

use fsm_core::state_machine;
use fsm_core::trace::Kind;

macro_rules! lamp {
    ($module:ident, $watts:expr) => {
        pub mod $module {
            #[derive(Clone, Copy, Debug, PartialEq)]
            pub struct Watts(pub u8);

            fsm_core::state_machine! {
                #[fsm(export)]
                pub machine Lamp(drawn: &mut u8) {
                    events { Switch(limit: $crate::places::$module::Watts) }

                    trace(_step) { *drawn = u8::MAX }
                    require Off always reachable,
                    state Off { on Switch(limit) if limit.0 >= $watts do { *drawn = $watts * 2 } => On }
                    state On { on Switch => Off }
                }
            }
        }
    };
}

lamp!(dim, 1 + 1);
lamp!(bright, 9);

mod hall {
    use super::dim::*;

    fsm_core::state_machine! {
        #[fsm(can)]
        pub machine Hall(drawn: &mut u8, steps: &mut Vec<(super::Kind, u32)>) {
            trace(step) { steps.extend(step.arm.map(|arm| (step.kind, arm.line))) }
            use Lamp(drawn),
        }
    }
}

use bright::Lamp as Floodlight;

state_machine! {
    pub machine Yard(drawn: &mut u8) {
        state Lit { use Floodlight(drawn), after 1s => Gated }
        state Gated { use Gate }
    }
}

state_machine! {
    #[fsm(export)]
    machine Gate {
        events { Push(force: std::num::NonZeroU8) }
        state Shut { on Push => Shut }
    }

    #[fsm(export)]
    machine NeverUsed { final state End }
}

#[test]
fn a_host_asks_and_traces_the_used_arms() {
    let (drawn, steps) = (&mut 0, &mut Vec::new());
    let switch = |watts| hall::HallEvent::from(dim::LampEvent::Switch(dim::Watts(watts)));
    let mut hall = hall::Hall::new(drawn, steps);
    assert!(!hall.can(switch(1), drawn, steps) && hall.can(switch(2), drawn, steps));
    assert_eq!(*drawn, 0);
    assert!(hall.handle(switch(2), drawn, steps).is_ok());
    assert_eq!(*drawn, 4);
    let arm = &hall::Hall::ARMS[0];
    assert!(steps.contains(&(Kind::Taken, arm.line)));
    assert_eq!((arm.file, arm.line), (dim::Lamp::ARMS[0].file, dim::Lamp::ARMS[0].line));
}

#[test]
fn a_machine_can_be_imported_under_another_name_or_declared_later() {
    let drawn = &mut 0;
    let mut yard = Yard::new(drawn);
    assert!(yard.handle(YardEvent::Switch(bright::Watts(9)), drawn).is_ok());
    yard.update(std::time::Duration::from_secs(1), drawn);
    assert_eq!((yard.state(), *drawn), (YardState::Shut, 18));
}

#[test]
fn both_can_be_declared_in_a_function() {
    state_machine! {
        #[fsm(export)]
        pub machine Inner { text: String = "local".into(), state Only { after 1s => Only } }
    }
    state_machine! {
        machine Outer { state Holder { use Inner } }
    }
    assert_eq!(Outer::start().text, "local");
}
