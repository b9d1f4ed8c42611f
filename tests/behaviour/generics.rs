//! Generic machines and their contexts.

use fsm_core::state_machine;
use std::fmt::{Display, Write};

#[test]
fn every_struct_takes_all_the_generics() {
    state_machine! {
        #[derive(Debug, Clone, PartialEq)]
        machine Slots<'a, T, const N: usize> where T: Display {
            events { Put(item: T), Label(text: &'a str), Clear }
            on Clear => Empty,
            state Empty { on Put(item) => Holding { item } }
            state Holding {
                item: T,
                on Label(text) => Labelled { text, widths: [item.to_string().len(); N] },
            }
            state Labelled { text: &'a str, widths: [usize; N] }
        }
    }
    let text = String::from("label");
    let empty: SlotsEmpty<'_, u32, 2> = Slots::start();
    let holding: SlotsHolding<'_, u32, 2> = empty.put(1234);
    let mut slots: Slots<'_, u32, 2> = holding.clone().into();
    let labelled = holding.label(&text);
    assert_eq!((labelled.text, labelled.widths), ("label", [4, 4]));
    slots.handle(SlotsEvent::Label(&text)).unwrap();
    assert_eq!(slots, Slots::from(labelled));
}

#[test]
fn an_impl_trait_context_can_differ_from_call_to_call() {
    state_machine! {
        machine Printer(out: &mut impl Write, prefix: &(impl Display + ?Sized), width: usize) {
            events { Print(n: u8) }
            state Ready {
                enter { out.write_str("ready ").unwrap() }
                on Print(n) if width > 0 do { write!(out, "{prefix}{n:0width$} ").unwrap() }
            }
        }
    }
    struct Counter(usize);
    impl Write for Counter {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0 += text.len();
            Ok(())
        }
    }
    let (mut text, mut counter) = (String::new(), Counter(0));
    let mut printer = Printer::new(&mut text, "", 0);
    printer.handle(PrinterEvent::Print(7), &mut text, "#", 3).unwrap();
    printer.handle(PrinterEvent::Print(7), &mut counter, &42, 1).unwrap();
    assert_eq!((text.as_str(), counter.0), ("ready #007 ", 4));
}

#[test]
fn a_context_can_be_dyn_or_generic_and_serves_many_machines() {
    trait Source {
        type Item;
        fn pull(&mut self) -> Self::Item;
    }
    impl Source for u8 {
        type Item = u8;
        fn pull(&mut self) -> u8 {
            *self += 1;
            *self
        }
    }
    state_machine! {
        machine Puller<S: Source>(source: &mut S, seen: &mut dyn FnMut(&S::Item)) {
            events { Pull }
            on Pull => Full { item: source.pull() },
            state Empty,
            state Full { item: S::Item, enter { seen(item) } }
        }
    }
    let (mut source, mut items) = (0, Vec::new());
    let seen = &mut |item: &u8| items.push(*item);
    for mut puller in [Puller::new(&mut source, seen), Puller::new(&mut source, seen)] {
        puller.handle(PullerEvent::Pull, &mut source, seen).unwrap();
    }
    assert_eq!(items, [1, 2]);
}
