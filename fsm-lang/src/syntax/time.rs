//! The time of `after` and `every`. A literal is read digit by digit, so `0.1s` is exact.

use super::keywords::is_next_line;
use super::tree::{Code, TimeDecl};
use super::{Parser, Part};
use crate::user_code::{Braces, Cursor, Token, tokens};
use proc_macro2::Span;
use quote::quote_spanned;

const SECOND: u128 = 1_000_000_000;

impl Parser<'_> {
    pub(super) fn time(&mut self, input: &mut Cursor) -> Option<TimeDecl> {
        let span = input.span();
        let code = if is_next_line(input) { &[] } else { input.expression(Braces::End).0 };
        if code.is_empty() {
            return self.expected(&input.cut(), "a time, such as `2s`,");
        }
        self.mark(Part::Expression, code);
        let number_at = |position| number(&Cursor::new(code, span).ahead(position));
        let (span, problem) = match number_at(0) {
            Some((digits, unit)) if code.len() == 1 => {
                let spaced = input.word().filter(|_| unit.is_empty()).and_then(usual_unit);
                *input = input.ahead(usize::from(spaced.is_some()));
                match spaced
                    .map_or_else(|| nanoseconds(&digits, &unit), |unit| Err(advice(&digits, unit)))
                {
                    Ok(nanos) => {
                        return Some(TimeDecl::Literal { nanos, text: code[0].tree.to_string() });
                    }
                    Err(problem) => (span, problem),
                }
            }
            _ => {
                let has_unit = |&position: &usize| {
                    number_at(position).is_some_and(|(_, unit)| usual_unit(&unit).is_some())
                };
                let Some(position) = (0..code.len()).find(has_unit) else {
                    return Some(TimeDecl::Code(code.to_vec()));
                };
                let problem = "a time with a unit stands alone; in an expression, write a \
                               `Duration`, such as `Duration::from_millis(500)`";
                (code[position].span(), problem.to_owned())
            }
        };
        self.errors.add(span, problem);
        Some(TimeDecl::Code(self.stand_in()))
    }

    /// A value that is only a time, as in `Stunned { left: 2s }`, as a `Duration`.
    pub(super) fn duration(&mut self, code: &[Token]) -> Option<Code> {
        let [only] = code else { return None };
        let (digits, unit) = number(&Cursor::new(code, only.span()))?;
        usual_unit(&unit)?;
        let span = only.span().resolved_at(Span::mixed_site());
        Some(match nanoseconds(&digits, &unit) {
            Ok(nanos) => tokens(quote_spanned!(span=> ::core::time::Duration::from_nanos(#nanos))),
            Err(problem) => {
                self.errors.add(only.span(), problem);
                self.stand_in()
            }
        })
    }
}

/// The decimal digits and the suffix of the number that comes next.
fn number(input: &Cursor) -> Option<(String, String)> {
    match input.literal()? {
        syn::Lit::Int(number) => Some((number.base10_digits().into(), number.suffix().into())),
        syn::Lit::Float(number) => Some((number.base10_digits().into(), number.suffix().into())),
        _ => None,
    }
}

/// The unit that a word stands for.
fn usual_unit(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().as_str() {
        "ns" | "nanos" | "nanoseconds" => "ns",
        "us" | "µs" | "μs" | "micros" | "microseconds" => "us",
        "ms" | "msec" | "millis" | "milliseconds" => "ms",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "m" | "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hrs" | "hour" | "hours" => "h",
        "d" | "day" | "days" => "d",
        _ => return None,
    })
}

fn advice(digits: &str, unit: &str) -> String {
    format!("write this time as `{digits}{unit}`")
}

fn nanoseconds(digits: &str, unit: &str) -> Result<u64, String> {
    const TOO_LONG: &str = "this time is too long: a timer counts up to about 544 years";
    const TOO_FINE: &str = "this time is not a whole number of nanoseconds; round it";
    let per_unit = match unit {
        "ns" => 1,
        "us" | "µs" | "μs" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "min" => 60 * SECOND,
        "h" => 3_600 * SECOND,
        "d" => 86_400 * SECOND,
        _ => {
            return Err(usual_unit(unit).map(|unit| advice(digits, unit)).unwrap_or_else(|| {
                format!(
                    "a time needs a unit, as in `{digits}s` or `{digits}ms`; the units are `ns`, \
                     `us`, `ms`, `s`, `min`, `h` and `d`"
                )
            }));
        }
    };
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let too_many_digits = if fraction.len() > whole.len() { TOO_FINE } else { TOO_LONG };
    let scaled = format!("{whole}{fraction}").parse::<u128>().ok();
    let scaled = scaled.and_then(|value| value.checked_mul(per_unit)).ok_or(too_many_digits)?;
    let shift = i64::from(exponent.parse::<i32>().map_err(|_| TOO_LONG)?) - fraction.len() as i64;
    let power =
        u32::try_from(shift.unsigned_abs()).ok().and_then(|shift| 10_u128.checked_pow(shift));
    let nanos = if shift < 0 {
        scaled / power.filter(|power| scaled % power == 0).ok_or(TOO_FINE)?
    } else {
        power.and_then(|power| scaled.checked_mul(power)).ok_or(TOO_LONG)?
    };
    Ok(u64::try_from(nanos).map_err(|_| TOO_LONG)?)
}
