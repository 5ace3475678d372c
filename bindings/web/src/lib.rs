//! The parser for `module/instance.js`, which owns the memory and makes an instance for each model.
//!
//! The C library cannot serve here: JavaScript would have to know the layout of its structs, and
//! its messages hold no sizes.

#![no_std]

mod commands;
mod host;

use core::slice;

use sprig_core::{Columns, Model, ModelError, Options, Overflow, ParseError, Parser, TagColumn};

/// The command line's bound for running text. Another would cut long sentences elsewhere.
const MAX_WORDS: usize = 256;
const OPTIONS: Options = Options::new(MAX_WORDS).with_columns(Columns::ALL).with_confidence();

static mut MODEL: Option<Model> = None;

fn model() -> Option<&'static Model<'static>> {
    let model = &raw const MODEL;
    // SAFETY: an instance has one thread, and the only write is in `open`, which comes first.
    unsafe { (*model).as_ref() }
}

/// Checks a model file and keeps it, or sends an error.
///
/// # Safety
///
/// It is the instance's first call. `start` has `length` bytes, which never change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn open(start: *const u8, length: usize) {
    // SAFETY: the caller has promised the bytes.
    match Model::open(unsafe { slice::from_raw_parts(start, length) }) {
        // SAFETY: nothing has borrowed it yet.
        Ok(model) => unsafe { MODEL = Some(model) },
        Err(ModelError::MissingFeature { feature: "window" | "sparse" }) => host::send_error(
            "the model needs a given tag for each word, and text has none: \
             use one from the `compact` preset, or give this one a treebank with `trainer parse`",
        ),
        Err(error) => host::send_error(error),
    }
}

/// The bytes of workspace that [`parse`] needs.
#[unsafe(no_mangle)]
pub extern "C" fn workspace_size() -> usize {
    model().map_or(0, |model| model.workspace_size_for(OPTIONS))
}

/// Whether the model's tags belong in the UPOS column.
#[unsafe(no_mangle)]
pub extern "C" fn has_upos() -> bool {
    model().is_some_and(|model| model.tag_column() == TagColumn::Upos)
}

/// Sends the first sentence of a text, if it has one, or an error. Returns the bytes that it read.
///
/// # Safety
///
/// `start` has `length` bytes of UTF-8. `workspace` has [`workspace_size`] bytes, apart from those
/// and from the model's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn parse(start: *const u8, length: usize, workspace: *mut u8) -> usize {
    // SAFETY: the caller has promised both. Checking the rest of the text for each sentence would
    // take quadratic time.
    let (text, workspace) = unsafe {
        let text = str::from_utf8_unchecked(slice::from_raw_parts(start, length));
        (text, slice::from_raw_parts_mut(workspace, workspace_size()))
    };
    first_sentence(text, workspace).map_err(host::send_error).unwrap_or(length)
}

fn first_sentence(text: &str, workspace: &mut [u8]) -> Result<usize, ParseError> {
    let model = model().ok_or(ParseError::InvalidModel)?;
    let mut parser = Parser::with_options(model, workspace, OPTIONS)?;
    parser.set_overflow(Overflow::Cut);
    let mut sentences = parser.parse_text(text);
    if let Some(tree) = sentences.next_tree() {
        host::send_tree(&tree?);
    }
    Ok(sentences.position())
}

/// JavaScript sees the trap as an exception.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
