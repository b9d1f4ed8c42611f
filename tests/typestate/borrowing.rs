//! The ways in which an ordinary target borrows a field, which the advice to `move` must not change.

use fsm_core::state_machine;

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Header {
    kind: u8,
    length: u32,
}

fn total(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| usize::from(byte)).sum()
}

state_machine! {
    machine Packet {
        events { Check, Replace(bytes: Vec<u8>) }

        state Raw {
            header: Header = Header { kind: 1, length: 2 },
            bytes: Vec<u8> = vec![3, 4],
            on Check => Checked {
                copy: *header,
                length: header.length,
                sum: usize::max(total(bytes), 1),
                ends: bytes.first().zip(bytes.last()).map(|(first, last)| first + last),
                rest: bytes.split_off(1),
            },
            on Replace(bytes) => Raw { bytes: bytes.into_iter().rev().collect::<Vec<_>>() },
        }
        final state Checked { copy: Header, length: u32, sum: usize, ends: Option<u8>, rest: Vec<u8> }
    }
}

#[test]
fn copies_methods_and_arguments_mean_what_they_say() {
    let PacketChecked { copy, length, sum, ends, rest, .. } =
        Packet::start().replace(vec![5, 6]).check();
    assert_eq!((copy.kind, length, sum, ends, rest), (1, 2, 11, Some(11), vec![5]));
}
