//! Commands, in an instance that is opened for them.

use core::slice;

use sprig_commands::{Grammar, Interpreter, MAX_WORDS, Packed};

use crate::host;

static mut GRAMMAR: Option<Grammar> = None;

fn grammar() -> Option<&'static Grammar<'static>> {
    let grammar = &raw const GRAMMAR;
    // SAFETY: an instance has one thread, and the only write is in `open_commands`, which comes first.
    unsafe { (*grammar).as_ref() }
}

/// Checks a file of commands and keeps it, or sends an error. Returns the bytes of its workspace.
///
/// # Safety
///
/// It is the instance's first call. `start` has `length` bytes, which never change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn open_commands(start: *const u8, length: usize) -> usize {
    // SAFETY: the caller has promised the bytes, and nothing has borrowed the grammar yet.
    unsafe {
        GRAMMAR = Grammar::open(slice::from_raw_parts(start, length)).map_err(host::send_error).ok()
    };
    grammar().map_or(0, |grammar| grammar.workspace_size(MAX_WORDS))
}

/// Sends an utterance's outcome.
///
/// # Safety
///
/// `start` has `length` bytes of UTF-8, and then `scene_length` of a packed scene. `workspace` has
/// the bytes that [`open_commands`] asked for, apart from those and from the file's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn understand(
    start: *const u8,
    length: usize,
    scene_length: usize,
    workspace: *mut u8,
) {
    let Some(grammar) = grammar() else { return };
    // SAFETY: the caller has promised all three.
    let (text, scene, workspace) = unsafe {
        let (text, scene) = slice::from_raw_parts(start, length + scene_length).split_at(length);
        let workspace = slice::from_raw_parts_mut(workspace, grammar.workspace_size(MAX_WORDS));
        (str::from_utf8_unchecked(text), Packed(scene), workspace)
    };
    match Interpreter::new(grammar, workspace, MAX_WORDS) {
        Ok(mut interpreter) => host::send_outcome(&interpreter.understand(text, &scene)),
        Err(error) => host::send_error(error),
    }
}
