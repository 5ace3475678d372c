//! What a slot holds.

use core::fmt;

/// A number in fixed point, with six decimals.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number(i64);

impl Number {
    /// The millionths in one.
    pub const SCALE: i64 = 1_000_000;

    /// A whole number.
    pub const fn new(whole: i32) -> Self {
        Self(whole as i64 * Self::SCALE)
    }

    /// The number that has so many millionths.
    pub const fn from_millionths(millionths: i64) -> Self {
        Self(millionths)
    }

    /// Its exact value.
    pub const fn millionths(self) -> i64 {
        self.0
    }

    /// Its whole part, or the nearest `i32`.
    pub fn whole(self) -> i32 {
        self.in_parts(1)
    }

    /// It in `parts` to the unit, rounded towards zero: 21.5 in tenths is 215.
    pub fn in_parts(self, parts: i32) -> i32 {
        let scaled = self.times(Self::new(parts)).0 / Self::SCALE;
        scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    /// The product, which saturates. Taken in parts, it needs no 128-bit division.
    pub(crate) fn times(self, other: Self) -> Self {
        let (whole, part) = (self.0 / Self::SCALE, self.0 % Self::SCALE);
        let fraction = part.saturating_mul(other.0) / Self::SCALE;
        Self(whole.saturating_mul(other.0).saturating_add(fraction))
    }

    /// Its decimal digits, without zeros at the end of a fraction.
    pub(crate) fn spell(self, buffer: &mut [u8; 22]) -> &str {
        let (mut rest, mut place, mut start) = (self.0.unsigned_abs(), -6, buffer.len());
        let mut put = |byte| {
            start -= 1;
            buffer[start] = byte;
        };
        let mut has_fraction = false;
        while place <= 0 || rest > 0 {
            if place == 0 && has_fraction {
                put(b'.');
            }
            let digit = (rest % 10) as u8;
            has_fraction |= place < 0 && digit > 0;
            if has_fraction || place >= 0 {
                put(b'0' + digit);
            }
            (rest, place) = (rest / 10, place + 1);
        }
        if self.0 < 0 {
            put(b'-');
        }
        crate::text::utf8(&buffer[start..])
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spell(&mut [0; 22]))
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The value of a slot, or of a key of the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A list's `out`, or the words that were said.
    Text(&'a str),
    /// A duration is in seconds, and a time of day in seconds since midnight.
    Number(Number),
    /// `true` or `false`.
    Bool(bool),
    /// A list, a mapping or `null`, as JSON.
    Json(&'a str),
}

impl<'a> Value<'a> {
    /// Its text, if it is one.
    pub fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its number, if it is one.
    pub fn as_number(self) -> Option<Number> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    /// Its truth, if it is one.
    pub fn as_bool(self) -> Option<bool> {
        if let Self::Bool(truth) = self { Some(truth) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_spelt_exactly() {
        for (millionths, expected) in [
            (0, "0"),
            (21_500_000, "21.5"),
            (-50_000, "-0.05"),
            (100_000_000, "100"),
            (1, "0.000001"),
            (i64::MIN, "-9223372036854.775808"),
        ] {
            assert_eq!(Number(millionths).spell(&mut [0; 22]), expected);
        }
    }

    #[test]
    fn a_number_converts_without_overflow() {
        assert_eq!(Number(-21_550_000).in_parts(10), -215);
        assert_eq!(Number(i64::MAX).in_parts(1000), i32::MAX);
        assert_eq!(Number(20_500_000).times(Number(10_000)), Number(205_000));
    }
}
