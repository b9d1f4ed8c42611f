//! A machine that another file uses.

fsm_core::state_machine! {
    #[fsm(export)]
    pub machine Weapon(ammo: &mut u8) {
        events { Fire }

        state Ready { on Fire if *ammo > 0 do { *ammo -= 1 } => Cooling }
        state Cooling { after 1s => Ready }
    }
}
