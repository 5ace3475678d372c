//! Strings and arrays as a pointer and a length.

use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;
use core::slice;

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
        // SAFETY: the caller has promised these bytes.
        unsafe { array(self.start.cast(), self.length) }
    }
}

/// # Safety
///
/// `start` is null, or has `length` values that stay as they are for `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize) -> Result<&'a [T], SprigStatus> {
    match start.is_null() {
        true => (length == 0).then_some(&[][..]).ok_or(SprigStatus::SprigNullPointer),
        // SAFETY: the caller has promised them.
        false => Ok(unsafe { slice::from_raw_parts(start, length) }),
    }
}

/// # Safety
///
/// `start` is null, or has room for `length` values that nothing else uses for `'a`.
pub(crate) unsafe fn room<'a, T>(
    start: *mut T,
    length: usize,
) -> Result<&'a mut [MaybeUninit<T>], SprigStatus> {
    match start.is_null() {
        true => (length == 0).then(Default::default).ok_or(SprigStatus::SprigNullPointer),
        // SAFETY: the caller has promised it.
        false => Ok(unsafe { slice::from_raw_parts_mut(start.cast(), length) }),
    }
}

/// # Safety
///
/// `start` is null, or ends in a zero and stays as it is for `'a`.
pub(crate) unsafe fn c_string<'a>(start: *const c_char) -> Result<&'a [u8], SprigStatus> {
    if start.is_null() {
        return Err(SprigStatus::SprigNullPointer);
    }
    // SAFETY: the caller has promised every byte up to the zero.
    Ok(unsafe { CStr::from_ptr(start) }.to_bytes())
}

/// Leaves out a last character that may lack some of its bytes.
pub(crate) fn without_cut_character(bytes: &[u8]) -> &[u8] {
    let tail = bytes.iter().rev().take(3).position(|byte| byte & 0xc0 != 0x80);
    let start = bytes.len().saturating_sub(tail.map_or(0, |tail| tail + 1));
    match bytes.split_at_checked(start) {
        Some((before, [0xc0..=0xff, ..])) => before,
        _ => bytes,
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
    unsafe { c_string(expected).is_ok_and(|expected| text.bytes() == Ok(expected)) }
}
