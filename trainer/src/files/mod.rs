//! Users' files.

mod quote;
mod text;
pub mod vectors;
mod whole;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use quote::{excerpt, printable};
pub use text::{INVALID_BYTES, LINE_LIMIT, LONG_LINE, Place, TextReader, line_ends, read_text};
pub use whole::{check_replaces, resolved, write_whole};

/// Opens a file to read its bytes.
pub fn open(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "{} is a folder: name a file in it", path.display());
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The bytes that reading a file will give, if that is known beforehand.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|it| it.is_file()).map(|it| it.len())
}
