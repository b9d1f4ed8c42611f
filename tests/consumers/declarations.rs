// Machines that between them have every feature, for each consumer to include under its lints.

extern crate alloc;

use core::time::Duration;

state_machine! {
    /// The smallest kind, with no docs on its items.
    #[derive(Debug)]
    pub machine Door {
        #[derive(Debug)]
        events { Open, Close, Lock(code: u32), Unlock(attempt: u32) }
        state Closed { on Open => Opened, on Lock(code) => Locked { code } }
        state Opened { on Close => Closed }
        state Locked { code: u32, on Unlock(attempt) if attempt == *code => Closed }
    }

    /// Its transitions are looked up in a table.
    pub machine Signal(faults: &mut u8) {
        events { Next, Fault }
        trace(step) { *faults += u8::from(step.arm.is_none()) }
        state Working {
            on Fault => Red,
            state Red { on Next => Green }
            state Green { on Next => Amber }
            state Amber { on Next => Red, on Fault do { *faults += 1 } => Dark }
        }
        final state Dark
    }

    // Private, and nothing in it is ever called.
    machine Unused(unused: &mut u8, _also: u8) {
        events { Go(unused: u8) }
        state First { unread: u8 = 0, on Go => Second, after 1s => Second }
        final state Second
    }

    /// Timers, hooks, interrupts and a crowd.
    #[derive(Debug, Clone)]
    #[fsm(crowd, diagram)]
    pub machine Sentry(health: &mut u32, alarm: bool) {
        #[derive(Debug)]
        events { Hit(damage: u32), Stun(time: Duration), Look(out: &mut u32) }
        changed(_) { *health += 0 }
        state Alive {
            on Hit(damage) do { *health = health.saturating_sub(damage) }
            on Look(out) do { *out = *health }
            when *health == 0 => Dead,
            state Active {
                on Stun(time) => push Stunned { left: time },
                pause { *health += 1 }
                resume { *health -= 1 }
                state Rest { after 2s => Walk { steps: 0 } }
                state Walk {
                    steps: u32,
                    update(dt) { *steps += dt.subsec_millis() }
                    every 1s if alarm => match *steps { 0 => stay, _ => Rest },
                }
            }
            state Stunned { left: Duration, after left => pop, exit { *health += 1 } }
        }
        final state Dead { enter { *health = 0 } }
    }

    /// Regions, history, raised and deferred events, a trace and `can`.
    #[fsm(can)]
    #[derive(Debug)]
    pub machine Player {
        #[derive(Debug)]
        events { Jump, Land, Fire(power: u8), Pause, Quit }
        trace(_) {}
        parallel state Playing {
            on Pause => Menu,
            done => Over,
            state Legs {
                state Ground { on Jump => Air, on Fire(9) => Air, on Quit => Still }
                state Air { height: u8 = 1, defer Jump, on Land => Ground }
                final state Still
            }
            state Arms {
                state Ready { on Fire(power) in Ground if power > 0 => Busy, on Quit => Idle }
                state Busy { exit raise Land, after 2s => Ready }
                final state Idle
            }
        }
        state Menu { on Pause => deep history Playing, on Jump => Air & Busy, on _ => stay }
        final state Over
    }

    /// Generics, errors, tasks and `move`.
    #[fsm(can)]
    #[derive(Debug)]
    pub async machine Link<T>(tries: &core::cell::Cell<u8>) {
        type Error = core::num::TryFromIntError;
        #[derive(Debug)]
        events { Dial(socket: T), Upgrade(key: u32) }
        trace(step) { tries.set(u8::from(step.state.is_some())) }
        state Closed { on Dial(socket) do { tries.set(core::future::ready(1).await) } => Dialling { socket } }
        state Dialling {
            socket: T,
            task { core::future::ready(true) }
            done true => Plain { socket },
            done false => Closed,
        }
        state Plain { socket: T, on Upgrade(key) => move Secure { tls: (socket, u8::try_from(key)?) } else Closed }
        final state Secure { tls: (T, u8) }
    }

    /// A context that could be a slice where it is not used, and only public fields.
    #[derive(Debug)]
    pub machine Journal(lines: &mut alloc::vec::Vec<u8>) {
        #[derive(Debug)]
        events { Write }
        state Open { /** How many. */ pub count: u8 = 0, on Write do { lines.push(*count) } => Shut }
        final state Shut
    }

    /// Sizes and names that a lint would remark on in hand-written code.
    #[derive(Debug, Clone)]
    pub machine Unwieldy(first: &mut u8, second: &u8, third: bool, fourth: bool, fifth: bool, sixth: bool) {
        #[derive(Debug, Clone)]
        events { Next, Clone, ToSleep, IsReady, FromDisk, New, Len, Load(block: [u8; 512], size: u8, at: u8) }
        state StateSmall {
            on Next | Clone | ToSleep | IsReady | FromDisk | New | Len => StateSmall,
            on Load(block, size, at) if third => StateLarge { block, item_a: size, item_b: at, item_c: *second },
        }
        state StateLarge {
            block: [u8; 512],
            item_a: u8,
            item_b: u8,
            item_c: u8,
            on Load(_, size, _) if size > *first => match size { 1 => StateSmall, 2 => StateLast, _ => stay },
            after 1s if fourth && fifth && sixth => StateSmall,
        }
        final state StateLast
    }
}
