//! An outcome as JSON. Every host and board prints it through this one writer.

use core::fmt;
use core::ops::Range;

use crate::text::utf8;
use crate::{Command, Number, Outcome, Slot, Value};

struct Writer<'o>(&'o mut dyn FnMut(&str));

impl Outcome<'_> {
    /// Gives one line of JSON in pieces, as `trainer commands run` prints it, without its end.
    pub fn write_json(&self, put: &mut dyn FnMut(&str)) {
        let mut out = Writer(put);
        out.field("{\"text\":", Some(Value::Text(self.text())));
        out.field(",\"verdict\":", Some(Value::Text(self.verdict().name())));
        out.field(",\"reason\":", Some(Value::Text(self.reason().name())));
        let unknown = self.unknown().and_then(|span| self.text().get(span));
        out.field(",\"unknown\":", unknown.map(Value::Text));
        out.0(",\"commands\":[");
        for (index, command) in self.understood().enumerate() {
            out.0(if index == 0 { "" } else { "," });
            out.command(&command);
        }
        out.0("]}");
    }
}

/// It prints as JSON.
impl fmt::Debug for Outcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        self.write_json(&mut |piece| result = result.and_then(|()| f.write_str(piece)));
        result
    }
}

/// It prints as JSON.
impl fmt::Debug for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        Writer(&mut |piece| result = result.and_then(|()| f.write_str(piece))).command(self);
        result
    }
}

/// What a mapping by slot shows of each.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Value,
    Span,
    Metadata,
}

impl Writer<'_> {
    fn command(&mut self, command: &Command) {
        self.field("{\"intent\":", Some(Value::Text(command.intent())));
        self.mapping(",\"slots\":{", &mut command.slots(), Part::Value);
        self.mapping(",\"spans\":{", &mut command.slots(), Part::Span);
        self.field(",\"confidence\":", command.confidence().map(Value::Number));
        self.field(",\"response\":", command.response().map(Value::Text));
        self.field(",\"metadata\":", command.metadata());
        if command.slots().any(|slot| slot.metadata.is_some()) {
            self.mapping(",\"slot_metadata\":{", &mut command.slots(), Part::Metadata);
        }
        if command.captures().next().is_some() {
            self.mapping(",\"captures\":{", &mut command.captures(), Part::Value);
        }
        self.0("}");
    }

    fn mapping(&mut self, opening: &str, slots: &mut dyn Iterator<Item = Slot>, part: Part) {
        self.0(opening);
        let mut separator = "";
        for Slot { name, value, span, metadata } in slots {
            let (value, span) = match part {
                Part::Value => (Some(value), None),
                Part::Span => (None, span),
                Part::Metadata => (metadata, None),
            };
            if value.is_some() || span.is_some() {
                self.field(core::mem::replace(&mut separator, ","), Some(Value::Text(name)));
                self.field(":", value);
                span.into_iter().for_each(|span| self.span(span));
            }
        }
        self.0("}");
    }

    fn span(&mut self, span: Range<usize>) {
        let number = |at: usize| Some(Value::Number(Number::new(at as i32)));
        self.field(":[", number(span.start));
        self.field(",", number(span.end));
        self.0("]");
    }

    /// Writes nothing without a value.
    fn field(&mut self, opening: &str, value: Option<Value>) {
        let Some(value) = value else { return };
        self.0(opening);
        match value {
            Value::Text(text) => self.text(text),
            Value::Number(number) => self.0(number.spell(&mut [0; 22])),
            Value::Bool(truth) => self.0(if truth { "true" } else { "false" }),
            Value::Json(json) => self.0(json),
        }
    }

    fn text(&mut self, text: &str) {
        self.0("\"");
        for piece in text.as_bytes().split_inclusive(|&byte| matches!(byte, ..b' ' | b'"' | b'\\'))
        {
            match piece {
                [plain @ .., byte @ (b'"' | b'\\')] => {
                    [plain, &[b'\\', *byte]].into_iter().for_each(|it| self.0(utf8(it)));
                }
                [plain @ .., byte @ ..b' '] => {
                    let digits = [b'0' + byte / 16, b"0123456789abcdef"[usize::from(byte % 16)]];
                    [plain, b"\\u00", &digits].into_iter().for_each(|it| self.0(utf8(it)));
                }
                plain => self.0(utf8(plain)),
            }
        }
        self.0("\"");
    }
}
