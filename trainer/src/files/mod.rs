//! Users' files.

mod quote;
mod text;
pub mod vectors;
mod whole;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

pub use quote::{excerpt, printable};
pub use text::{INVALID_BYTES, LINE_LIMIT, LONG_LINE, Place, TextReader, line_ends, read_text};
pub use whole::{check_replaces, resolved, write_whole};

/// Opens a file to read its bytes.
pub fn open(path: &Path) -> Result<File> {
    ensure!(!path.is_dir(), "{} is a folder: name a file in it", path.display());
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Whether a file's name says that gzip has packed it.
fn is_packed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The name that a file has once it is unpacked.
pub fn unpacked_name(path: &Path) -> PathBuf {
    if is_packed(path) { path.with_extension("") } else { path.to_owned() }
}

/// Opens a file to read what it holds, which for a `.gz` is unpacked on the way.
pub fn open_unpacked(path: &Path) -> Result<Box<dyn Read + Send>> {
    let file = open(path)?;
    Ok(if is_packed(path) { Box::new(Gzip(MultiGzDecoder::new(file))) } else { Box::new(file) })
}

/// Adds the cause and the fix to the decoder's errors.
struct Gzip(MultiGzDecoder<File>);

impl Read for Gzip {
    fn read(&mut self, block: &mut [u8]) -> io::Result<usize> {
        self.0.read(block).map_err(|error| match error.raw_os_error() {
            Some(_) => error,
            None => io::Error::other(format!(
                "it is no whole gzip file ({error}): copy it again, or drop the .gz from its name \
                 if it is unpacked"
            )),
        })
    }
}

/// The bytes that reading a file will give, if that is known beforehand.
pub fn size(path: &Path) -> Option<u64> {
    path.metadata().ok().filter(|it| it.is_file() && !is_packed(path)).map(|it| it.len())
}
