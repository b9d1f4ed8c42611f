//! Generic machines need no `PhantomData` from the user.

use core::fmt::Debug;
use fsm_core::state_machine;

#[test]
fn a_type_that_one_state_of_three_uses() {
    state_machine! {
        #[derive(Debug, Clone)]
        machine Slot<T> {
            events { Put(item: T), Seal }
            state Empty { on Put(item) => Full { item } }
            state Full { item: T, on Seal => Sealed }
            final state Sealed
        }
    }

    let full: SlotFull<&str> = Slot::start().put("key");
    assert_eq!(full.item, "key");
    let mut slot = Slot::from(full);
    slot.handle(SlotEvent::Seal).unwrap();
    assert!(slot.is_finished());
}

#[test]
fn lifetimes_in_fields_and_payloads() {
    state_machine! {
        machine Parser<'text, 'unused: 'text> {
            events { Start(text: &'text str), Peek(out: &mut Option<char>, _: &[u8]) }
            state Idle { on Start(text) => Reading { rest: text } }
            state Reading { rest: &'text str, on Peek(out, _) do { *out = rest.chars().next() } }
        }
    }

    let (text, mut first) = (String::from("abc"), None);
    let mut parser = Parser::from(Parser::start().start(&text));
    assert!(parser.handle(ParserEvent::Peek(&mut first, &[])).is_ok());
    assert_eq!(first, Some('a'));
}

#[test]
fn const_parameters_defaults_and_where() {
    state_machine! {
        machine Ring<T: Copy + Into<u32>, const N: usize = 2, U: ?Sized = str>(sum: &mut u32, _: &U)
        where
            T: Default + Debug,
            for<'a> &'a U: Debug,
        {
            events { Push(item: T) }
            state Filling {
                items: [T; N] = [T::default(); N],
                length: usize = 0,
                on Push(item) do { items[*length] = item; *length += 1; *sum += item.into() }
                when *length == N => Full { items },
            }
            final state Full { items: [T; N] }
        }
    }

    let sum = &mut 0;
    let mut ring: Ring<u8> = Ring::new(sum, "");
    for item in [3, 4] {
        assert!(ring.handle(RingEvent::Push(item), sum, "").is_ok());
    }
    assert!(matches!(ring, Ring::Full(RingFull { items: [3, 4], .. })));
    assert_eq!(*sum, 7);
}

#[test]
fn associated_types_and_parameters_named_like_the_generated_ones() {
    state_machine! {
        #[derive(Debug)]
        machine Pull<S: Iterator, E, F, C>(source: &mut S) where S::Item: Debug {
            events { Next(extra: E), Unused(_: (F, C)) }
            state Waiting {
                on Next if let Some(item) = source.next() => Holding { item },
                on Unused => stay,
            }
            state Holding { item: S::Item, after 1s => Waiting }
        }
    }

    let source = &mut (5..9);
    let holding = Pull::<_, (), (), ()>::start(source).next((), source).ok().unwrap();
    assert_eq!(holding.item, 5);
}

#[test]
fn derives_reach_associated_types() {
    state_machine! {
        #[derive(Debug, Clone, PartialEq)]
        machine Reader<I: Iterator> {
            events { Read(item: I::Item), Hold }
            state Empty { on Read(item) => Full { item } }
            parallel state Full {
                item: I::Item,
                defer Read,
                on Hold => push Held,
                state Ahead { state Peeking { next: Option<I::Item> = None } }
                state Behind
            }
            state Held { on Hold => pop }
        }
    }

    let mut reader = Reader::<core::ops::Range<u8>>::new();
    for event in [ReaderEvent::Read(1), ReaderEvent::Read(2), ReaderEvent::Hold] {
        reader.handle(event).unwrap();
    }
    assert_eq!(reader.clone(), reader);
    assert_ne!(reader, Reader::new());
}

#[test]
fn a_payload_needs_a_bound_that_names_another_parameter() {
    state_machine! {
        machine Sum<N, I: IntoIterator<Item = N>>(total: &mut N) where N: core::iter::Sum {
            events { Add(numbers: I::IntoIter) }
            state Open { on Add(numbers) do { *total = numbers.sum() } }
        }

        machine Measure<U, S: ?Sized + AsRef<[U]>>(length: &mut usize) {
            events { Take(slice: &S) }
            state Open { on Take(slice) do { *length = slice.as_ref().len() } }
        }
    }

    let mut total = 0;
    let event: SumEvent<u8, [u8; 2]> = SumEvent::Add([1, 2].into_iter());
    Sum::new(&mut total).handle(event, &mut total).unwrap();
    let mut length = 0;
    let event: MeasureEvent<'_, str> = MeasureEvent::Take("four");
    Measure::<u8, str>::new(&mut length).handle(event, &mut length).unwrap();
    assert_eq!((total, length), (3, 4));
}

#[test]
fn lifetimes_of_a_unique_context_and_of_a_closure() {
    state_machine! {
        machine Adder<'total>(total: &'total mut u8) {
            events { Add(amount: Box<dyn Fn() -> u8 + '_>) }
            state Open { exit { *total *= 2 } on Add(amount) do { *total += amount() } => Open }
        }
    }

    let (mut total, amount) = (0, 3);
    let _ = Adder::start(&mut total).add(Box::new(|| amount), &mut total);
    assert_eq!(total, 6);
}
