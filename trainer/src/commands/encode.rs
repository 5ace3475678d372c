//! The numbers, texts and values of a table, as `sprig_commands::table::Cursor` reads them.

use serde_json::Value as Json;
use sprig_commands::Number;
use sprig_commands::table::tag;

/// The size past which a number is kept as JSON, and a range is refused.
pub const MAX_NUMBER: f64 = 1e12;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn byte(mut self, byte: u8) -> Self {
        self.0.push(byte);
        self
    }

    fn unsigned(mut self, mut value: u64) -> Self {
        while value >= 128 {
            self.0.push(value as u8 | 128);
            value >>= 7;
        }
        self.byte(value as u8)
    }

    pub fn index(self, index: u32) -> Self {
        self.unsigned(index.into())
    }

    pub fn indices(self, indices: impl IntoIterator<Item = u32>) -> Self {
        indices.into_iter().fold(self, Self::index)
    }

    pub fn word(mut self, word: u32) -> Self {
        self.0.extend(word.to_le_bytes());
        self
    }

    pub fn number(self, millionths: i64) -> Self {
        let is_whole = millionths % Number::SCALE == 0;
        let value = if is_whole { millionths / Number::SCALE } else { millionths };
        self.unsigned(((value << 1 ^ value >> 63) as u64) << 1 | u64::from(is_whole))
    }

    pub fn text(self, text: impl AsRef<[u8]>) -> Self {
        let mut bytes = self.unsigned(text.as_ref().len() as u64);
        bytes.0.extend(text.as_ref());
        bytes
    }

    pub fn value(self, value: &Json) -> Self {
        match (value, value.as_f64().and_then(millionths)) {
            (_, Some(number)) => self.byte(tag::NUMBER).number(number),
            (Json::String(text), _) => self.byte(tag::TEXT).text(text),
            (&Json::Bool(truth), _) => self.byte(if truth { tag::TRUE } else { tag::FALSE }),
            _ => self.byte(tag::JSON).text(value.to_string()),
        }
    }

    /// A value that may be missing, as `null` is.
    pub fn optional(self, value: Option<&Json>) -> Self {
        match value {
            None | Some(Json::Null) => self.byte(tag::NONE),
            Some(value) => self.value(value),
        }
    }

    /// A context's pairs. As in hassil, `{value: V}` stands for V, and `null` for nothing.
    pub fn context<'a>(self, pairs: impl IntoIterator<Item = (&'a String, &'a Json)>) -> Self {
        let unpacked = pairs.into_iter().filter_map(|(key, value)| {
            let value = if value.is_object() { value.get("value")? } else { value };
            (!value.is_null()).then_some((key, value))
        });
        unpacked.fold(self, |bytes, (key, value)| bytes.value(value).text(key))
    }
}

/// A number in fixed point, if that holds it exactly.
pub fn millionths(number: f64) -> Option<i64> {
    let scaled = match number.fract() == 0.0 {
        true => (number as i64).checked_mul(Number::SCALE)?,
        false => (number * Number::SCALE as f64).round() as i64,
    };
    let is_exact = number.fract() == 0.0 || scaled as f64 / Number::SCALE as f64 == number;
    (number.abs() < MAX_NUMBER && is_exact).then_some(scaled)
}

/// Text as the matcher compares it, with single spaces.
pub fn folded(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    sprig_commands::text::fold(text, &mut |byte| bytes.push(byte));
    bytes.dedup_by(|next, last| *next == b' ' && *last == b' ');
    bytes
}
