//! Machines that `macro_rules!` writes.

use core::time::Duration;

macro_rules! timeout {
    (
        #[$meta:meta] $vis:vis $name:ident<$life:lifetime>($context:ident: $context_type:ty),
        $event:ident($pattern:pat, $payload:ty) if $guard:expr, $block:block,
        $state:ident { $field_vis:vis $field:ident: $ty:ty = $value:expr },
        $literal:literal, $time:expr, $capacity:literal, $derive:path
    ) => {
        fsm_core::state_machine! {
            #[$meta]
            #[derive($derive)]
            #[fsm(defer = $capacity)]
            $vis machine $name<$life>($context: $context_type) {
                events { $event(value: $payload) }
                state Idle {
                    on $event($pattern) if $guard do $block => $state { $field: $value },
                    after $time => Idle,
                }
                state $state { $field_vis $field: $ty, enter $block after $literal => Idle }
            }
        }
    };
}

timeout! {
    #[derive(Debug)] pub(crate) Alarm<'a>(count: &mut u8),
    Arm(Some(label), Option<&'a str>) if !label.is_empty(), { *count += 1 },
    Armed { pub label: &'a str = label },
    1.5s, Duration::from_secs(2) * 2, 4, core::clone::Clone
}

timeout! {
    #[cfg(all())] Bell<'a>(count: &mut u8),
    Ring(bytes, &[u8]) if true, { *count += 1 },
    Ringing { length: usize = bytes.len() },
    20ms, Duration::ZERO, 1, Debug
}

#[test]
fn every_kind_of_fragment() {
    let count = &mut 0;
    let idle = Alarm::start(count);
    assert_eq!(Alarm::from(idle.clone()).next_deadline(), Some(Duration::from_secs(4)));
    let idle = idle.arm(None, count).unwrap_err().state;
    let armed = idle.arm(Some("tea"), count).unwrap();
    assert_eq!((armed.label, *count), ("tea", 2));
    assert_eq!(Alarm::from(armed).next_deadline(), Some(Duration::from_millis(1_500)));

    assert_eq!(Bell::start(count).ring(&[1, 2], count).unwrap().length, 2);
}

#[test]
fn a_fragment_keeps_its_precedence() {
    macro_rules! doubled {
        ($sum:expr, $either:expr, $list:ty) => {
            fsm_core::state_machine! {
                machine Doubled {
                    events { Go }
                    state First {
                        default: u8 = $sum * 2,
                        list: $list = <$list>::new(),
                        on Go if $either && !list.is_empty() => First,
                        on Go do { let doubled = $sum * 2; list.push(doubled); list.push($sum * 2) } => Second { given: $sum * 2, list },
                    }
                    final state Second { given: u8, list: $list }
                }
            }
        };
    }
    doubled!(1 + 2, 1_u8.is_power_of_two() || 3_u8.is_power_of_two(), Vec<u8>);

    let first = Doubled::start();
    assert_eq!(first.default, 6);
    let DoubledFirstOnGo::Second(second) = first.go() else { panic!("the guard held") };
    assert_eq!((second.given, second.list), (6, vec![6, 6]));
}

#[test]
fn the_macros_own_names_beside_the_callers() {
    macro_rules! chain {
        ($name:ident, $step:ident, $($from:ident -> $to:ident),*; $last:ident) => {
            fsm_core::state_machine! {
                machine $name(total: &mut u8) {
                    events { Next(by: u8) }
                    steps: u8 = 0,
                    $(state $from {
                        $step: u8 = 1,
                        on Next(by) do { *steps += *$step; *total += by } => $to,
                    })*
                    final state $last
                }
            }
        };
    }
    chain!(Stairs, stride, Low -> Middle, Middle -> High; High);

    let total = &mut 0;
    let high: StairsHigh = Stairs::start(total).next(2, total).next(3, total);
    assert_eq!((high.steps, *total), (2, 5));
}

#[test]
fn a_task_beside_a_context_whose_type_is_a_fragment() {
    macro_rules! job {
        ($ty:ty) => {
            fsm_core::state_machine! {
                async machine Job(count: $ty) {
                    state Running { task { async { 2 } } done more do { *count += more } => Ended }
                    final state Ended
                }
            }
        };
    }
    job!(&mut u8);

    let mut count = 1;
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let (events, clock) = (futures_util::stream::empty(), fsm_core::TokioClock::new());
        Job::new(&mut count).await.run(events, clock, |_| {}, &mut count).await;
    });
    assert_eq!(count, 3);
}

#[test]
fn a_type_fragment_keeps_its_grouping() {
    macro_rules! shown {
        ($object:ty, $number:ty, $length:expr) => {
            struct Count<const N: usize>;
            fsm_core::state_machine! {
                machine Shown<const N: usize = $length>(log: &mut $object) where &'static $object: Sized {
                    events { Show(pair: (&$object, u8), bytes: [u8; $length * 2]) }
                    state Ready {
                        count: Count<$length> = Count::<3>,
                        widen: fn(&u8) -> &$object = |byte| byte,
                        on Show((_, small), bytes) if small as $number < 9 && bytes.len() > 5 => Over,
                    }
                    final state Over
                }
            }
        };
    }
    shown!(dyn core::fmt::Debug + Send, usize, 1 + 2);

    let ready: ShownReady = Shown::start(&mut 0);
    assert!(ready.show((&1, 2), [0; 6], &mut 0).is_ok());
}

#[test]
fn a_pattern_fragment_keeps_its_grouping() {
    macro_rules! sorter {
        ($either:pat, $range:pat, $low:literal) => {
            fsm_core::state_machine! {
                machine Sorter(seen: &mut Vec<i8>) {
                    events { Put(n: i8), Lend(n: &i8), Sort(n: i8) }
                    state Open {
                        on Put(n @ $either) do { seen.push(n) }
                        on Put(n) if let $low..=$low = n do { seen.push(-n) }
                        on Lend(&$range) do { seen.push(0) }
                        on Sort(n) => match n { _small @ $either => stay, _ => Shut },
                    }
                    final state Shut
                }
            }
        };
    }
    sorter!(1 | 2, 5..=6, -3);

    let seen = &mut Vec::new();
    let mut sorter = Sorter::new(seen);
    for event in [SorterEvent::Put(2), SorterEvent::Put(-3), SorterEvent::Lend(&6)] {
        assert!(sorter.handle(event, seen).is_ok());
    }
    assert!(sorter.handle(SorterEvent::Sort(2), seen).is_ok() && !sorter.is_finished());
    assert_eq!(*seen, [2, 3, 0]);
}

#[test]
fn a_fragment_is_called_indexed_and_borrowed_whole() {
    macro_rules! applied {
        ($function:expr, $list:expr, $sum:expr) => {
            fsm_core::state_machine! {
                machine Applied {
                    final state Only {
                        called: u8 = $function(1),
                        indexed: u8 = $list[1],
                        borrowed: u8 = *&mut $sum,
                    }
                }
            }
        };
    }
    applied!(|n: u8| n + 1, *b"ab", 1 + 2);

    let only = Applied::start();
    assert_eq!((only.called, only.indexed, only.borrowed), (2, b'b', 3));
}

#[test]
fn a_bare_name_means_what_its_author_could_see() {
    macro_rules! tank {
        ($poured:ident) => {
            fsm_core::state_machine! {
                machine Tank {
                    events { Pour(litres: u8) }
                    state Filling { level: u8 = 9, on Pour($poured) => Full { kept: level, added: $poured } }
                    final state Full { kept: u8, added: u8 }
                }
            }
        };
    }
    tank!(level);

    let full = Tank::start().pour(4);
    assert_eq!((full.kept, full.added), (9, 4));
}

#[test]
fn an_open_range_ends_before_the_value_that_it_matches() {
    fsm_core::state_machine! {
        machine Hero {
            events { Rest }
            state Hurt { hp: u8 = 3, on Rest if let 1.. = *hp => Resting { hp } }
            final state Resting { hp: u8 }
        }
    }
    assert_eq!(Hero::start().rest().ok().map(|resting| resting.hp), Some(3));
}
