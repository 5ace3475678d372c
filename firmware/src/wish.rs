//! The parser that a request asks for.

use sprig_core::{Columns, Model, Options, Overflow, ParseError};

use crate::protocol::{self, Extra, Failure, Input};

/// A request, but for its input.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wish<'a> {
    pub bound: usize,
    pub confidence: bool,
    pub columns: Columns,
    pub overflow: Overflow,
    /// As in [`Extra::Constraints`].
    pub constraints: &'a [u8],
}

impl<'a> Wish<'a> {
    /// Reads a request's extras. The bound is still to be set.
    pub fn new(confidence: bool, input: Input, mut extras: &'a [u8]) -> Result<Self, Failure> {
        let mut wish = Self { confidence, ..Self::default() };
        while let Some(extra) = protocol::take(&mut extras)? {
            match (extra, input) {
                (Extra::Cut, _) => wish.overflow = Overflow::Cut,
                (Extra::Columns(bits), _) => wish.columns = Columns::from_bits(bits),
                _ if !cfg!(feature = "constraints") => {
                    return Err(Failure::Constraints { limit: 0 });
                }
                (Extra::Constraints(bytes), Input::Tokens(_)) if wish.constraints.is_empty() => {
                    wish.constraints = bytes;
                }
                (Extra::Constraints(_), _) => return Err(Failure::Malformed),
            }
        }
        Ok(wish)
    }

    pub fn options(&self) -> Options {
        let options =
            Options::new(self.bound).with_columns(self.columns.intersection(Columns::LINKED));
        match self.confidence {
            #[cfg(feature = "confidence")]
            true => options.with_confidence(),
            _ => options,
        }
    }

    /// The bytes of workspace that it needs.
    pub fn workspace_size(&self, model: &Model) -> Result<usize, Failure> {
        match self.confidence {
            true if !model.has_confidence() => Err(Failure::Bound(ParseError::NoConfidence)),
            true if !cfg!(feature = "confidence") => Err(Failure::NoConfidence),
            _ => Ok(model.workspace_size_for(self.options())),
        }
    }
}
