//! Decoding an HTTP body in chunks: most bytes run code, so there is no table.

use fastrand::Rng;

fn digit(byte: u8) -> Option<u32> {
    char::from(byte).to_digit(16)
}

fn appended(size: u32, byte: u8) -> Option<u32> {
    Some(size.checked_mul(16)? + digit(byte)?)
}

fsm_core::state_machine! {
    machine Decoder(body: &mut Vec<u8>) {
        events { Byte(byte: u8) }

        state Between { on Byte(byte) if let Some(size) = digit(byte) => Size { size } }
        state Size {
            size: u32,
            on Byte(b'\r') => AfterSize { size },
            on Byte(b';') => Extension { size },
            on Byte(byte) if let Some(longer) = appended(*size, byte) do { *size = longer }
        }
        state Extension { size: u32, on Byte(b'\r') => AfterSize { size }, on Byte }
        state AfterSize {
            size: u32,
            on Byte(b'\n') => match *size { 0 => Trailers, left => Content { left } },
        }
        state Content {
            left: u32,
            on Byte(byte) do { body.push(byte); *left -= 1 }
                => match *left { 0 => AfterContent, _ => stay },
        }
        state AfterContent { on Byte(b'\r') => Ending }
        state Ending { on Byte(b'\n') => Between }
        state Trailers { on Byte(b'\r') => Finishing, on Byte => Trailer }
        state Trailer { on Byte(b'\n') => Trailers, on Byte }
        state Finishing { on Byte(b'\n') => Whole }
        final state Whole
    }
}

#[derive(Clone, Copy, PartialEq)]
enum ByHand {
    Between,
    Size(u32),
    Extension(u32),
    AfterSize(u32),
    Content(u32),
    AfterContent,
    Ending,
    Trailers,
    Trailer,
    Finishing,
    Whole,
}

impl ByHand {
    #[inline(always)]
    fn after(self, byte: u8, body: &mut Vec<u8>) -> Option<Self> {
        use ByHand::*;
        Some(match (self, byte) {
            (Between, _) => Size(digit(byte)?),
            (Size(size) | Extension(size), b'\r') => AfterSize(size),
            (Size(size), b';') | (Extension(size), _) => Extension(size),
            (Size(size), _) => Size(appended(size, byte)?),
            (AfterSize(0) | Trailer, b'\n') => Trailers,
            (AfterSize(size), b'\n') => Content(size),
            (Content(left), _) => {
                body.push(byte);
                if left == 1 { AfterContent } else { Content(left - 1) }
            }
            (AfterContent, b'\r') => Ending,
            (Ending, b'\n') => Between,
            (Trailers, b'\r') => Finishing,
            (Trailers | Trailer, _) => Trailer,
            (Finishing, b'\n') => Whole,
            _ => return None,
        })
    }
}

/// The length of the body. The last byte is `handle`'s second caller.
pub fn decode(text: &[u8]) -> Option<usize> {
    let (&last, text) = text.split_last()?;
    let body = &mut Vec::with_capacity(text.len());
    let mut decoder = Decoder::new(body);
    for &byte in text {
        decoder.handle(DecoderEvent::Byte(byte), body).ok()?;
    }
    decoder.handle(DecoderEvent::Byte(last), body).ok()?;
    decoder.is_finished().then_some(body.len())
}

pub fn decode_by_hand(text: &[u8]) -> Option<usize> {
    let (&last, text) = text.split_last()?;
    let body = &mut Vec::with_capacity(text.len());
    let mut state = ByHand::Between;
    for &byte in text {
        state = state.after(byte, body)?;
    }
    (state.after(last, body)? == ByHand::Whole).then_some(body.len())
}

pub fn message(longest_chunk: usize, length: usize) -> Vec<u8> {
    let (mut text, mut rng) = (String::new(), Rng::with_seed(1));
    while text.len() < length {
        let chunk: String = (0..rng.usize(1..=longest_chunk)).map(|_| rng.alphanumeric()).collect();
        text += &format!("{:x}\r\n{chunk}\r\n", chunk.len());
    }
    (text + "0\r\n\r\n").into_bytes()
}
