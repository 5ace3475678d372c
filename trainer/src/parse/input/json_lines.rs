//! JSON Lines: an object on each line.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::value::RawValue;

use super::documents::{Document, INVALID, Records, too_long};
use super::unit::Record;
use crate::files::{INVALID_BYTES, LONG_LINE, TextReader, excerpt};
use crate::parse::tokens::is_space;

pub struct JsonLines<'a> {
    pub text_field: &'a str,
}

impl Records for JsonLines<'_> {
    fn next(&mut self, text: &mut TextReader) -> Result<Option<(usize, Document)>> {
        while let Some((number, line)) = text.next_line()? {
            // Joined files leave a byte-order mark at the start of a line.
            let line = line.trim_start_matches('\u{feff}');
            if !line.trim().is_empty() {
                return Ok(Some((number, self.read(number, line))));
            }
        }
        Ok(None)
    }
}

impl JsonLines<'_> {
    fn read(&self, number: usize, line: &str) -> Document {
        if line == LONG_LINE {
            return Err(too_long());
        } else if line.contains(INVALID_BYTES) {
            return Err(INVALID.into());
        }
        let source = line.trim();
        let mut others: BTreeMap<String, &RawValue> =
            serde_json::from_str(source).map_err(|error| {
                explain(&error, line, source, |cause| {
                    format!("{cause}: write one JSON object a line, with no NaN")
                })
            })?;
        let name = || excerpt(self.text_field);
        let value = others.remove(self.text_field).map(RawValue::get);
        let value =
            value.ok_or_else(|| format!("the record has no field {}: set --text-field", name()))?;
        let text: String = serde_json::from_str(value).map_err(|error| {
            explain(&error, line, value, |it| format!("the field {} holds no text ({it})", name()))
        })?;
        let record = Record {
            line: number,
            id: others
                .get("id")
                .map(|id| serde_json::from_str(id.get()).unwrap_or_else(|_| id.get().into())),
            opening: source.strip_suffix('}').unwrap_or(source).to_owned(),
            others: others.into_iter().map(|(name, value)| (name, value.get().into())).collect(),
            has_text: !text.chars().all(is_space),
            text: String::new(),
        };
        Ok((record, text))
    }
}

/// Why `part`, a slice of `line`, could not be read, and at which of the line's characters.
/// `frame` completes a cause that comes without its fix.
fn explain(
    error: &serde_json::Error,
    line: &str,
    part: &str,
    frame: impl Fn(String) -> String,
) -> String {
    let start = part.as_ptr().addr() - line.as_ptr().addr();
    let read = &line[..line.ceil_char_boundary(start + error.column().max(1))];
    let message = error.to_string();
    if message.contains("hex escape")
        && let Some(at) = lone_surrogate(line, start)
    {
        return format!(
            "{} at column {} is half of a character, as when text is cut within an emoji: \
             remove it, or restore the other half",
            &line[at..at + 6],
            line[..at].chars().count() + 1
        );
    }
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    // It may quote a value of any length.
    frame(format!("{message:.120} at column {}", read.chars().count()))
}

/// The first escape from `start` on that is a UTF-16 surrogate without its partner.
fn lone_surrogate(line: &str, mut start: usize) -> Option<usize> {
    let code = |at: usize| u16::from_str_radix(line.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    loop {
        let at = start + memchr::memchr(b'\\', line.as_bytes().get(start..)?)?;
        start = match (code(at), code(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at + 12,
            (Some(0xd800..0xe000), _) => return Some(at),
            _ => at + 2,
        };
    }
}
