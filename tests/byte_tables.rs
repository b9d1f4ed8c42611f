//! A machine whose table has a row for each byte behaves as the same machine dispatched by `match`.

use fsm_core::state_machine;

type Log = Vec<u8>;

const COMMA: u8 = b',';

/// Plays both the same random bytes. An empty `changed` hook keeps `Matched` from having a table.
macro_rules! agree {
    ($test:ident, $log:ident, { $($body:tt)* }) => {
        #[test]
        fn $test() {
            state_machine! {
                #[fsm(allow(unused_event))]
                machine Tabled($log: &mut Log) {
                    #[derive(Debug)]
                    events { Reset, Byte(byte: u8), Other(byte: u8), End }
                    $($body)*
                }
                #[fsm(allow(unused_event))]
                machine Matched($log: &mut Log) {
                    #[derive(Debug)]
                    events { Reset, Byte(byte: u8), Other(byte: u8), End }
                    changed(_) {}
                    $($body)*
                }
            }
            let (mut tabled_log, mut matched_log) = (Log::new(), Log::new());
            let mut tabled = Tabled::new(&mut tabled_log);
            let mut matched = Matched::new(&mut matched_log);
            let is_looked_up = |byte| {
                let step = tabled.__look_up(&TabledEvent::Byte(byte));
                step.has_arm() && !step.runs_code()
            };
            assert!((0..=u8::MAX).any(is_looked_up));
            let mut rng = fastrand::Rng::with_seed(1);
            for step in 0..50_000 {
                let byte = if rng.bool() { rng.u8(..) } else { *rng.choice(b"09az, \"\n").unwrap() };
                let (ours, theirs) = match rng.u8(..20) {
                    0 => (TabledEvent::Reset, MatchedEvent::Reset),
                    1 => (TabledEvent::End, MatchedEvent::End),
                    2..6 => (TabledEvent::Other(byte), MatchedEvent::Other(byte)),
                    _ => (TabledEvent::Byte(byte), MatchedEvent::Byte(byte)),
                };
                assert_eq!(tabled.accepts(&ours), matched.accepts(&theirs), "step {step}");
                let ours = tabled.handle(ours, &mut tabled_log).map_err(|it| it.to_string());
                let theirs = matched.handle(theirs, &mut matched_log).map_err(|it| it.to_string());
                assert_eq!((ours, tabled.state().name()), (theirs, matched.state().name()));
            }
            assert_eq!(tabled_log, matched_log);
        }
    };
}

agree!(every_way_to_write_a_range, _log, {
    on Reset => A,
    state A { on Byte(..10) => B, on Byte(..=20 | 250..) => C, on Byte(0x15..0x30), on Byte(b'a') => D }
    state B { on Byte((b'0'..=b'9') | 0b1000_0000u8) => C, on Byte(_digit @ (1 | 3)) => D, on Byte => A }
    state C { on Byte(| b'\n' | b'\xff') => A, on Byte(_any) => D }
    state D { on Byte(0..=255) => A }
});

agree!(guards_blocks_and_inherited_arms, log, {
    on Reset => Start,
    on Byte(b'\n') do { log.push(0) } => Start,
    state Start { on Byte(b' '), on Byte(b'0'..=b'9') => Number, on Byte(b'a'..=b'z') => Word, on End }
    state Token {
        on Byte(b' ') => Start,
        on Other(b'"' | b',') | Byte(b'"') => Quoted,
        state Number { on Byte(b'0') if log.len().is_multiple_of(2) => Word, on Byte(b'0'..=b'9'), on End => Start }
        state Word { on Byte(b'a'..=b'z' | b'0'..=b'9'), on Other(200..) => Number }
    }
    state Quoted { on Byte(b'"') => Start, on Byte(COMMA) => Word, on Other(b'a'), on End => Start }
});

agree!(beside_a_leaf_with_data, log, {
    on Reset => A,
    on End => B,
    state A { on Byte(b'a'..=b'z') => B, on Byte(first @ b'0'..=b'9') => Held { first }, on Byte(b' ') }
    state B { on Byte(b'a'..=b'z') => C, on Byte(b',') => A, on Byte(128..), on Other => C }
    state C { on Byte(b'a'..=b'z') => A, on Byte(b',') => B, on Byte(128..), on Other => A }
    state Held { first: u8, on Byte(b',') do { log.push(*first) } => A }
});
