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
