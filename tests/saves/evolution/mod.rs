//! Saves of one declaration, loaded by a later one.

use crate::formats::{assert_refused, json, restored};
use std::time::Duration;

type Log = Vec<&'static str>;

/// Declares a machine `M` in a module of its own.
macro_rules! version {
    ($name:ident($log:ident) { $($items:tt)* }) => {
        mod $name {
            use super::*;

            fsm_core::state_machine! {
                #[derive(Debug, serde::Serialize, serde::Deserialize)]
                #[fsm(allow(dead_end, shadowed, unreachable))]
                pub machine M($log: &mut Log) { $($items)* }
            }
        }
    };
}

/// Lets time pass by whole seconds, and gives what was logged in each.
macro_rules! seconds {
    ($machine:expr, $count:expr) => {{
        let second = |_| {
            let mut log = Log::new();
            $machine.update(Duration::from_secs(1), &mut log);
            log.join("+")
        };
        (0..$count).map(second).collect::<Vec<_>>().join(",")
    }};
}

mod states;
mod timers;
