//! Where a machine can be declared.

use fsm_core::state_machine;

state_machine! {
    machine Lift {
        events { Call }
        state Idle { on Call => Moving }
        final state Moving
    }

    machine Printer {
        events { Call }
        state Idle { on Call => Moving }
        final state Moving
    }
}

state_machine! {
    machine Pump {
        events { Call }
        state Idle { on Call => Idle }
    }
}

#[test]
fn machines_in_one_module_share_names() {
    let _: LiftMoving = Lift::start().call();
    let _: PrinterMoving = Printer::start().call();
    let _: PumpIdle = Pump::start().call();
}

#[test]
fn a_machine_in_a_function_uses_its_local_items() {
    struct Coin(u32);
    const PRICE: u32 = 5;
    fn pays(coin: &Coin) -> bool {
        coin.0 >= PRICE
    }
    state_machine! {
        machine Gate {
            events { Insert(coin: Coin) }
            state Shut { on Insert(coin) if pays(&coin) => Open { coin } }
            final state Open { coin: Coin }
        }
    }

    assert!(Gate::start().insert(Coin(1)).is_err());
    assert_eq!(Gate::start().insert(Coin(7)).ok().unwrap().coin.0, 7);
}

mod included {
    include!("included.in");
}

#[test]
fn a_machine_can_be_included() {
    assert_eq!(included::Latch::start().set(3).value, 3);
}

#[test]
fn private_types_can_be_the_data_of_a_public_machine() {
    mod vault {
        struct Secret(u8);
        fsm_core::state_machine! {
            pub machine Vault {
                events { Peek(out: &mut u8) }
                state Shut { secret: Secret = Secret(4), on Peek(out) do { *out = secret.0 } }
            }
        }
    }

    let mut seen = 0;
    vault::Vault::start().peek(&mut seen);
    assert_eq!(seen, 4);
}
