//! Sizes and auto traits of generated types. These are checked while compiling.

use fsm_core::state_machine;
use static_assertions::{assert_eq_size, assert_impl_all, assert_not_impl_any, const_assert};
use std::{cell::Cell, rc::Rc};

state_machine! {
    machine Flat {
        events { Next, Reset }
        on Reset => A,
        state A { on Next => B }
        state B { on Next => C }
        state C
    }
}

assert_eq_size!(Flat, Option<Flat>, FlatState, FlatEvent, u8);
assert_eq_size!(FlatA, FlatB, FlatC, ());

// Groups, hooks, guards, `when`, `raise` and the context need no storage.
state_machine! {
    machine Nested(shared: &mut Rc<Cell<u64>>) {
        events { Next(n: Rc<u64>), Echo }
        state Outer {
            enter { shared.set(0) }
            when shared.get() > 9 => End,
            state Inner {
                on Next(n) if *n > 0 raise Echo => Other,
                state Leaf { update(_) { shared.set(1) } }
            }
            state Other { on Echo => Inner }
        }
        final state End
    }
}

assert_eq_size!(Nested, u8);
assert_eq_size!(NestedLeaf, NestedOther, NestedEnd, ());
assert_impl_all!(Nested: Send, Sync);
assert_not_impl_any!(NestedEvent: Send, Sync);

// States share their space, and each pays only for its own data and timers.
state_machine! {
    machine Data {
        events { Next }
        state Bare { on Next => Small { n: 0 } }
        state Small { n: u32, on Next => Large { bytes: [0; 64] } }
        state Large { bytes: [u8; 64], on Next => Timed }
        state Timed { after 1s => Bare }
    }
}

assert_eq_size!(DataBare, ());
assert_eq_size!(DataSmall, u32);
assert_eq_size!(DataLarge, [u8; 64]);
assert_eq_size!(DataTimed, u32);
const_assert!(size_of::<Data>() <= 64 + 8);

state_machine! {
    machine Holder<T> {
        events { Put(item: T), Pause }
        state Empty { on Put(item) => Full { item } }
        state Full { item: T, on Pause => push Paused }
        state Paused { on Pause => pop }
    }
}

assert_eq_size!(HolderEmpty<String>, ());
assert_impl_all!(Holder<String>: Send, Sync, Unpin);
assert_impl_all!(Holder<Cell<u8>>: Send);
assert_not_impl_any!(Holder<Cell<u8>>: Sync);
assert_not_impl_any!(Holder<Rc<u8>>: Send, Sync);
assert_not_impl_any!(HolderFull<Rc<u8>>: Send, Sync);
assert_not_impl_any!(HolderPaused<Rc<u8>>: Send, Sync);
assert_impl_all!(HolderEmpty<Rc<u8>>: Send, Sync);

// A field that may be large stays where it is from leaf to leaf. Small ones are packed tightly.
state_machine! {
    machine Carrying {
        events { Next }
        buffer: [u8; 256] = [0; 256],
        state Bare { on Next => Counting { count: 0 } }
        state Counting { count: u64, on Next => Bare }
    }

    machine Tight {
        events { Next }
        flag: bool = false,
        state Bare { on Next => Counting { count: 0 } }
        state Counting { count: u8, on Next => Bare }
    }
}

const_assert!(size_of::<Tight>() <= 3);

state_machine! {
    machine Tinted {
        events { Next }
        colour: [u8; 3] = [0; 3],
        state Bare { on Next => Counting { count: 0 } }
        state Counting { count: u8, on Next => Bare }
    }
}

// Keeping a field in place asks for no more alignment than the data has.
const_assert!(size_of::<Tinted>() <= 5);

#[test]
fn an_ancestors_large_field_is_not_moved() {
    let address = |machine: &Carrying| match machine {
        Carrying::Bare(state) => state.buffer.as_ptr(),
        Carrying::Counting(state) => state.buffer.as_ptr(),
    };
    let mut machine = Carrying::new();
    let before = address(&machine);
    assert!(machine.handle(CarryingEvent::Next).is_ok());
    assert_eq!((machine.state(), address(&machine)), (CarryingState::Counting, before));
}
