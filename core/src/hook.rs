//! The caller's way to feed a watchdog or to cancel a parse.

use core::ops::ControlFlow;

use crate::ParseError;

/// The caller's function, if there is one. Every stage polls it between bounded steps of work.
#[derive(Default)]
pub struct Hook<'a>(Option<&'a mut dyn FnMut() -> ControlFlow<()>>);

impl<'a> Hook<'a> {
    pub fn new(function: &'a mut dyn FnMut() -> ControlFlow<()>) -> Self {
        Self(Some(function))
    }

    /// Calls the function, and fails if it asks to stop.
    #[inline]
    pub fn poll(&mut self) -> Result<(), ParseError> {
        match self.0.as_mut().map(|function| function()) {
            Some(ControlFlow::Break(())) => Err(ParseError::Cancelled),
            _ => Ok(()),
        }
    }
}
