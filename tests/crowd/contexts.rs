//! Every way of writing the context and the generics gives a usable crowd.

use fsm_core::state_machine;
use static_assertions::{assert_impl_all, assert_not_impl_any};
use std::cell::Cell;
use std::fmt::{Debug, Write};
use std::time::Duration;

/// Declares a machine that runs `$action` each second, and gives one member three seconds.
macro_rules! ticking {
    (($($context:tt)*) $action:block, $body:expr $(, $rest:expr)*) => {{
        state_machine! {
            #[fsm(crowd)]
            machine Ticker($($context)*) { state Ticking { every 1s do $action } }
        }
        let mut crowd = TickerCrowd::new();
        let id = crowd.spawn($body $(, $rest)*);
        (0..30).for_each(|_| crowd.update(Duration::from_millis(100) $(, $rest)*));
        crowd.remove(id).unwrap().1
    }};
}

#[test]
fn the_body_may_be_shared_and_the_rest_anything() {
    let mut log = String::new();
    let step = 2;
    let body = ticking!(
        (me: &Cell<u32>, log: &mut impl Write, step: u32, mark: &str) {
            me.set(me.get() + step);
            log.write_str(mark).unwrap();
        },
        Cell::new(0), &mut log, step, "x"
    );
    assert_eq!((body.get(), &*log), (6, "xxx"));
}

#[test]
fn an_impl_trait_body_makes_the_crowd_generic() {
    let text = ticking!((me: &mut impl Write) { me.write_str("a").unwrap() }, String::new());
    assert_eq!(text, "aaa");
    let text = ticking!(
        (me: &mut (impl ?Sized + Write)) { me.write_str("b").unwrap() }, String::new()
    );
    assert_eq!(text, "bbb");
    let (_, ones) = ticking!(
        (me: &mut (impl Debug, Vec<impl From<u8>>)) { me.1.push(1.into()) },
        ((), Vec::<u32>::new())
    );
    assert_eq!(ones, [1, 1, 1]);
}

#[test]
fn an_unsized_body_is_boxed() {
    assert_eq!(*ticking!((me: &mut [u8]) { me[1] += 1 }, Box::new([0, 0])), [0, 3]);
    assert_eq!(&*ticking!((me: &str) { assert_eq!(me, "hi") }, "hi".into()), "hi");
    let mut rest = ticking!(
        (me: &mut dyn Iterator<Item = u8>) { me.next(); }, Box::new(0..9)
    );
    assert_eq!(rest.next(), Some(3));
}

#[test]
fn a_body_may_borrow() {
    let count = Cell::new(0);
    ticking!((me: &mut Option<&Cell<u32>>) { me.unwrap().update(|n| n + 1) }, Some(&count));
    assert_eq!(count.get(), 3);
    assert_eq!(ticking!((me: &'static str) { assert_eq!(me, "hi") }, "hi"), "hi");
}

state_machine! {
    #[fsm(crowd)]
    #[derive(Clone)]
    machine Ring<'a, T: Clone, const N: usize>(id: &mut Vec<T>, dt: &T, update: u8)
    where
        T: Debug,
    {
        events { Fill(body: &[T]) }

        machine: &'a str,
        state Empty { on Fill(body) => Full { event: std::array::from_fn(|at| body[at].clone()) } }
        state Full {
            event: [T; N],
            after Duration::from_secs(update.into()) do { id.extend(event.iter().chain([dt]).cloned()) }
                => Empty,
        }
    }
}

assert_impl_all!(RingCrowd<'static, u8, 2>: Clone, Debug, Default, Send, Sync);
assert_not_impl_any!(RingCrowd<'static, std::rc::Rc<u8>, 2>: Send, Sync);

#[test]
fn generics_borrowed_payloads_and_names_that_generated_code_uses() {
    let name = String::from("ring");
    let mut rings = RingCrowd::<char, 2>::new();
    let id = rings.spawn(&name, Vec::new(), &'-', 2);
    rings.handle(id, RingEvent::Fill(&['a', 'b', 'c']), &'-', 2).unwrap();
    (0..20).for_each(|_| rings.update(Duration::from_millis(100), &'!', 2));
    assert_eq!(rings.get(id).unwrap(), &['a', 'b', '!']);
}

#[derive(serde::Serialize)]
struct Impl4;

state_machine! {
    #[fsm(crowd)]
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Label<'storage, 'body, 'fsm>(me: &mut (Option<&u8>, impl Debug, Impl4)) {
        state Shown { #[serde(borrow)] words: (&'storage str, &'body str), last: &'fsm str, every 1s }
    }
}

#[test]
fn parameters_may_have_the_names_of_those_that_are_added() {
    let mut labels = LabelCrowd::new();
    let id = labels.spawn(("a", "b"), "c", (Some(&1), 2, Impl4));
    let save = serde_json::to_string(&labels).unwrap();
    assert!(save.contains(r#"{"words":["a","b"],"last":"c"}"#) && labels.contains(id), "{save}");
}
