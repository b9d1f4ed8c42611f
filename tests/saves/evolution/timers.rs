//! A timer follows its arm.

use super::*;

version!(first(log) {
    state On {
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
        after 6s => Off,
    }
    state Off { enter { log.push("off") } }
});

/// Two seconds in: one to `heal`, three to `burn` and four to `off`.
fn saved() -> first::M {
    let mut machine = first::M::new(&mut Log::new());
    assert_eq!(seconds!(machine, 2), ",");
    machine
}

/// Declares a later version, and tests what it logs in the four seconds after loading.
macro_rules! goes_on {
    ($name:ident($log:ident) { $($items:tt)* } => $expected:literal) => {
        version!($name($log) { $($items)* state Off { enter { $log.push("off") } } });

        #[test]
        fn $name() {
            for mut machine in restored::<$name::M>(&saved()) {
                assert_eq!(seconds!(machine, 4), $expected);
            }
        }
    };
}

goes_on!(arms_are_reordered(log) {
    state On {
        after 6s => Off,
        every 5s do { log.push("burn"); }
        every 3s do { log.push("heal"); }
    }
} => "heal,,burn,off");

goes_on!(lengths_are_swapped(log) {
    state On {
        every 5s do { log.push("heal") }
        every 3s do { log.push("burn") }
        after 1s => Off,
    }
} => "heal,,burn,off");

goes_on!(new_arms_take_the_old_lengths_and_start_anew(log) {
    state On {
        every 3s do { log.push("new") }
        after 6s => On,
        every 9s do { log.push("heal") }
        every 5s do { log.push("burn") }
        after 7s => Off,
    }
} => "heal,,new+burn,off");

goes_on!(blocks_are_edited(log) {
    state On {
        every 5s do { log.push("scorch") }
        every 3s do { log.push("mend") }
        after 6s => Off,
    }
} => "mend,,scorch,mend+off");

goes_on!(the_only_after_changes_in_every_way(log) {
    state On {
        after 60s do { log.push("bye") } => Fading,
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
    state Fading,
} => "heal,,burn,bye");

goes_on!(an_arm_moves_to_a_new_group(log) {
    state Powered {
        every 5s do { log.push("burn") }
        state On { after 6s => Off, every 3s do { log.push("heal") } }
    }
} => "heal,,burn,off");

goes_on!(literals_become_expressions(log) {
    state On {
        after Duration::from_secs(log.len() as u64) => Off,
        every Duration::from_secs(log.len() as u64) do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
} => "heal,,burn,off");

goes_on!(new_timers_are_computed_from_fields(log) {
    state On {
        beat: Duration = Duration::from_secs(2),
        left: Duration = Duration::from_secs(1),
        after 6s => Off,
        after *beat + *left do { log.push("sum") }
        after left do { log.push("field") }
        every beat do { log.push("beat") }
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
} => "field+heal,beat,sum+burn,off");

goes_on!(an_alias_settles_a_doubt(log) {
    state On {
        after 6s => Off,
        #[serde(alias = "On: every 3s #d6d58467")]
        every 4s do { log.push("mend") }
        every 5s do { log.push("burn") }
    }
} => "mend,,burn,off");

version!(removed(log) { state On { after 6s => Off, every 5s do { log.push("burn") } } state Off });
version!(rewritten(log) {
    state On { after 6s => Off, every 4s do { log.push("mend") } every 5s do { log.push("burn") } }
    state Off
});
version!(doubled(log) {
    state On {
        after 7s => Off,
        after 8s => Off,
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
    state Off
});
version!(needs_context(log) {
    state On {
        after 6s => Off,
        after Duration::from_secs(log.len() as u64) => On,
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
    state Off
});

#[test]
fn a_timer_is_never_dropped_or_guessed_at() {
    let save = json(&saved());
    assert_refused::<removed::M>(&save, "and an earlier one both fit `On: every 5s");
    assert_refused::<rewritten::M>(&save, "`On: every 3s #d6d58467` fits no arm");
    assert_refused::<doubled::M>(&save, "`On: after 6s => Off` fits several arms");
    assert_refused::<needs_context::M>(&save, "cannot be computed while loading");
}

version!(instant(log) { state On { after 0s do { log.push("ring") } } });
version!(delayed(log) { state On { after 9s do { log.push("ring") } } });

#[test]
fn a_timer_that_was_of_zero_length_still_fires() {
    for mut machine in restored::<delayed::M>(&instant::M::new(&mut Log::new())) {
        assert_eq!(seconds!(machine, 2), "ring,");
    }
}

version!(twins(log) {
    state On { after 2s do { log.push("ring") } after 2s do { log.push("ring") } }
});

#[test]
fn arms_that_are_alike_have_keys_of_their_own() {
    let mut machine = twins::M::new(&mut Log::new());
    assert_eq!(seconds!(machine, 1), "");
    for mut machine in restored::<twins::M>(&machine) {
        assert_eq!(seconds!(machine, 2), "ring+ring,");
    }
}
