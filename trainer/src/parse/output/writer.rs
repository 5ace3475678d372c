//! Pages to the output in their order.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};

use super::{Format, Mark, Page, Tally, svg};
use crate::observer::Observer;
use crate::parse::options::Options;

pub struct Writer<'a, W> {
    output: W,
    buffer: Vec<u8>,
    /// Present for SVG, which is written at the end.
    pictures: Option<Vec<svg::Picture>>,
    /// What the open document's first sentence starts with, until that is written.
    document: Option<String>,
    at_terminal: bool,
    tally: Tally<'a>,
}

impl<'a, W: Write> Writer<'a, W> {
    pub fn new(output: W, options: &Options, observer: &'a dyn Observer) -> Self {
        Self {
            output,
            buffer: Vec::new(),
            pictures: (options.format == Format::Svg).then(Vec::new),
            document: None,
            at_terminal: options.at_terminal,
            tally: Tally::new(observer, options.size()),
        }
    }

    pub fn write(&mut self, mut page: Page) -> Result<()> {
        self.buffer.clear();
        let (mut copied, before) = (0, self.tally.sentences);
        for (at, mark) in page.marks.drain(..) {
            self.buffer.extend_from_slice(&page.bytes[copied..at]);
            match mark {
                Mark::Number(number) => {
                    self.buffer.extend(itoa::Buffer::new().format(before + number).bytes())
                }
                Mark::Document(start) => self.document = Some(start),
                Mark::Sentence(later) => {
                    self.buffer.extend(self.document.take().as_deref().unwrap_or(later).bytes())
                }
            }
            copied = at;
        }
        self.buffer.extend_from_slice(&page.bytes[copied..]);
        send(&mut self.output, &self.buffer, self.at_terminal)?;
        if let Some(pictures) = &mut self.pictures {
            pictures.append(&mut page.pictures);
            svg::check_count(pictures.len())?;
        }
        self.tally.add(page)
    }

    /// Fails if any sentence was left out.
    pub fn finish(mut self) -> Result<()> {
        if let Some(pictures) = &self.pictures {
            send(&mut self.output, svg::document(pictures).as_bytes(), self.at_terminal)?;
        }
        self.tally.finish()
    }
}

/// Writes and flushes.
pub fn send(output: &mut impl Write, bytes: &[u8], at_terminal: bool) -> Result<()> {
    // CoNLL-U has no way to escape what a terminal would obey.
    let is_obeyed = |it: char| it.is_control() && !matches!(it, '\t' | '\n');
    let tamed = at_terminal.then(|| String::from_utf8_lossy(bytes).replace(is_obeyed, "\u{fffd}"));
    let bytes = tamed.as_ref().map_or(bytes, String::as_bytes);
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Ok(()) => Ok(()),
        // Left bare, so that the command line knows it for a reader that has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(error.into()),
        Err(error) => bail!("cannot write the output: {error}"),
    }
}
