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

goes_on!(an_alias_follows_an_arm_that_changes_in_every_way(log) {
    state On {
        #[serde(alias = "On: after 6s => Off")]
        after 60s do { log.push("bye") } => Fading,
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
    state Fading,
} => "heal,,burn,bye");

goes_on!(a_removed_timer_is_dropped(log) {
    state On { after 6s => Off, every 5s do { log.push("burn") } }
} => ",,burn,off");

goes_on!(an_empty_arm_lets_a_timer_run_out_beside_a_new_one(log) {
    state On {
        #[serde(alias = "On: after 6s => Off")]
        after 0s,
        after 2s do { log.push("new") }
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
} => "heal,new,burn,heal");

version!(untimed(log) { state On });

#[test]
fn every_timer_is_removed() {
    assert!(restored::<untimed::M>(&saved()).iter().all(|it| json(it) == r#"{"On":{}}"#));
}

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

version!(replaced(log) {
    state On {
        after 60s do { log.push("bye") }
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
});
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
        after Duration::from_secs(log.len() as u64) do { log.push("count") }
        every Duration::from_secs(log.len() as u64) do { log.push("beat") }
        every 3s do { log.push("heal") }
        every 5s do { log.push("burn") }
    }
    state Off
});

#[test]
fn a_timer_that_may_belong_to_a_new_arm_is_an_error_that_names_the_alias() {
    let save = json(&saved());
    assert_refused::<replaced::M>(&save, r#"#[serde(alias = "On: after 6s => Off")]"#);
    assert_refused::<rewritten::M>(&save, r#"#[serde(alias = "On: every 3s #d6d58467")]"#);
    assert_refused::<doubled::M>(&save, r#"#[serde(alias = "On: after 6s => Off")]"#);
}

#[test]
fn the_next_update_arms_a_new_timer_that_needs_the_context() {
    for mut machine in restored::<needs_context::M>(&saved()) {
        assert_eq!(machine.next_deadline(), Some(Duration::ZERO));
        assert_eq!(serde_json::to_value(&machine).unwrap(), serde_json::to_value(saved()).unwrap());
        let mut log = vec!["a", "b"];
        machine.update(Duration::from_secs(1), &mut log);
        assert_eq!(log, ["a", "b", "heal"]);
        assert_eq!(seconds!(machine, 3), "count+beat,burn,");
        assert_eq!(machine.state(), needs_context::MState::Off);
    }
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

version!(one_left(log) { state On { after 20s => Off } state Off });
version!(one_added(log) { state On { after 20s => Off, after 5s do { log.push("new") } } state Off });

#[test]
fn the_order_of_saved_timers_does_not_matter() {
    let (other, same) = (r#""On: after 10s => Off":"1s""#, r#""On: after 20s => Off":"7s""#);
    for (first, second) in [(other, same), (same, other)] {
        let save = format!(r#"{{"On":{{"timers":{{{first},{second}}}}}}}"#);
        let machine: one_left::M = serde_json::from_str(&save).unwrap();
        assert_eq!(machine.next_deadline(), Some(Duration::from_secs(7)));
        assert_refused::<one_added::M>(&save, r#"alias = "On: after 10s => Off""#);
    }
    let tie = r#"{"On":{"timers":{"On: after 1s => Off":"1s","On: after 2s => Off":"2s"}}}"#;
    assert_refused::<one_left::M>(tie, "and another both fit `On: after 20s => Off`");
}

version!(in_region(log) {
    parallel state Both { state Left { after 3s do { log.push("ring") } } state Right }
});
version!(moved_out(log) {
    parallel state Both { after 3s do { log.push("ring") } state Left, state Right }
});
version!(replaced_outside(log) {
    parallel state Both { after 9s do { log.push("gong") } state Left, state Right }
});
version!(replaced_beside(log) {
    parallel state Both { state Left, state Right { after 2s do { log.push("gong") } } }
});

#[test]
fn the_ancestors_of_a_region_count_and_other_regions_do_not() {
    let mut old = in_region::M::new(&mut Log::new());
    assert_eq!(seconds!(old, 2), ",");
    for mut machine in restored::<moved_out::M>(&old) {
        assert_eq!(seconds!(machine, 3), "ring,,");
    }
    assert_refused::<replaced_outside::M>(&json(&old), r#"alias = "Left: after 3s #"#);
    for mut machine in restored::<replaced_beside::M>(&old) {
        assert_eq!(seconds!(machine, 3), ",gong,");
    }
}
