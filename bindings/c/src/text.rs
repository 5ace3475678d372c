//! Strings as a pointer and a length.

use core::ffi::{CStr, c_char};

use crate::SprigStatus;

/// Bytes of UTF-8 that need not end in a zero. Print them with `%.*s`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SprigText {
    pub start: *const c_char,
    pub length: usize,
}

impl SprigText {
    pub(crate) fn new(text: &str) -> Self {
        Self { start: text.as_ptr().cast(), length: text.len() }
    }

    /// # Safety
    ///
    /// `start` is null, or has `length` bytes that stay as they are for `'a`.
    pub(crate) unsafe fn bytes<'a>(self) -> Result<&'a [u8], SprigStatus> {
        match self.start.is_null() {
            true => (self.length == 0).then_some(&[][..]).ok_or(SprigStatus::SprigNullPointer),
            // SAFETY: the caller has promised these bytes.
            false => Ok(unsafe { core::slice::from_raw_parts(self.start.cast(), self.length) }),
        }
    }
}

pub(crate) fn checked(bytes: &[u8]) -> Result<&str, SprigStatus> {
    str::from_utf8(bytes).or(Err(SprigStatus::SprigNotUtf8))
}

/// Whether `text` is the C string `expected`.
///
/// # Safety
///
/// `text` is valid, and `expected` is null or ends in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprig_text_is(text: SprigText, expected: *const c_char) -> bool {
    // SAFETY: the caller has promised both.
    !expected.is_null() && unsafe { text.bytes() == Ok(CStr::from_ptr(expected).to_bytes()) }
}
