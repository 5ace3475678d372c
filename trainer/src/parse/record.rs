//! A document in JSON Lines: its text, and the fields that go with it.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::paragraph::paragraphs;
use super::passage::Passage;
use crate::files::{INVALID_BYTES, LINE_LIMIT, LONG_LINE, excerpt};

/// The field that holds a document's text unless another is named.
pub const TEXT_FIELD: &str = "text";

/// A line of JSON Lines, which a worker reads.
pub struct Record {
    pub line: usize,
    pub source: String,
}

pub struct Fields<'a> {
    /// The object as it was written, without its closing brace.
    pub opening: &'a str,
    /// All but the text, each as it was written.
    pub others: BTreeMap<String, &'a RawValue>,
    pub paragraphs: Vec<Passage>,
}

impl Record {
    /// Fails with what is wrong with the record.
    pub fn read(&self, text_field: &str) -> Result<Fields<'_>, String> {
        if self.source == LONG_LINE {
            return Err(format!(
                "the record is past the limit of {} MiB: split it",
                LINE_LIMIT >> 20
            ));
        }
        if self.source.contains(INVALID_BYTES) {
            return Err("the record is not valid text: save the file as UTF-8".into());
        }
        let source = self.source.as_str();
        let mut others: BTreeMap<String, &RawValue> =
            serde_json::from_str(source).map_err(|error| {
                format!("{}: write one JSON object a line, with no NaN", cause(&error))
            })?;
        let name = excerpt(text_field);
        let text = others.remove(text_field);
        let text =
            text.ok_or_else(|| format!("the record has no field {name}: set --text-field"))?;
        let text: String = serde_json::from_str(text.get())
            .map_err(|error| format!("the field {name} holds no text ({})", cause(&error)))?;
        let opening = source.strip_suffix('}').unwrap_or(source);
        Ok(Fields { opening, others, paragraphs: paragraphs(&text) })
    }
}

/// Every record is its own line 1, so only the column tells anything.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string().replace(" at line 1 column ", " at column ");
    // It may quote a value of any length.
    message.chars().take(120).collect()
}
