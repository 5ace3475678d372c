//! Pages to the output in their order, and their notes to standard error.

use std::collections::HashSet;
use std::io::{self, ErrorKind, Write};

use anyhow::{Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Format, Level, Note, Page, svg};
use crate::parse::Options;

/// The most different warnings that a run shows.
const WARNING_LIMIT: usize = 100;

pub struct Writer<W> {
    output: W,
    buffer: Vec<u8>,
    /// Present for SVG, which is written at the end.
    pictures: Option<Vec<svg::Picture>>,
    progress: ProgressBar,
    at_terminal: bool,
    sentences: usize,
    refused: usize,
    skipped: usize,
    warnings: HashSet<String>,
}

impl<W: Write> Writer<W> {
    /// `total` is the bytes of input, if that is known.
    pub fn new(output: W, options: &Options, total: Option<u64>) -> Result<Self> {
        let (progress, template) = match total {
            // Trees on a terminal are progress enough.
            _ if options.at_terminal != Some(false) => (ProgressBar::hidden(), ""),
            Some(total) => (ProgressBar::new(total), "{wide_bar} {percent}% {bytes_per_sec} {eta}"),
            None => (ProgressBar::no_length(), "{bytes} {bytes_per_sec}"),
        };
        progress.set_style(ProgressStyle::with_template(template)?);
        Ok(Self {
            output,
            buffer: Vec::new(),
            pictures: (options.format == Format::Svg).then(Vec::new),
            progress: progress.with_finish(ProgressFinish::AndClear),
            at_terminal: options.at_terminal == Some(true),
            sentences: 0,
            refused: 0,
            skipped: 0,
            warnings: HashSet::new(),
        })
    }

    pub fn write(&mut self, page: Page) -> Result<()> {
        self.buffer.clear();
        let mut copied = 0;
        for (at, index) in page.numbers {
            self.buffer.extend_from_slice(&page.bytes[copied..at]);
            self.buffer.extend(itoa::Buffer::new().format(self.sentences + index + 1).bytes());
            copied = at;
        }
        self.buffer.extend_from_slice(&page.bytes[copied..]);
        self.sentences += page.sentences;
        self.flush()?;
        if let Some(pictures) = &mut self.pictures {
            pictures.extend(page.pictures);
            let limit = svg::LIMIT;
            ensure!(pictures.len() <= limit, "a picture holds {limit} sentences: give it fewer");
        }
        for Note { line, level, text } in page.notes {
            self.refused += usize::from(level == Level::Refusal);
            self.skipped += usize::from(level == Level::Skip);
            let kind = if level == Level::Refusal { "error" } else { "warning" };
            let message = format!("{kind}: {}:{line}: {text}", page.file);
            if level != Level::Warning
                || (self.warnings.len() < WARNING_LIMIT && self.warnings.insert(text))
            {
                self.tell(&message);
            }
        }
        self.progress.inc(page.input_bytes as u64);
        page.failure.map_or(Ok(()), Err)
    }

    fn flush(&mut self) -> Result<()> {
        if self.at_terminal {
            // CoNLL-U has no way to escape what a terminal would obey.
            let is_obeyed = |it: char| it.is_control() && !matches!(it, '\t' | '\n');
            self.buffer =
                String::from_utf8_lossy(&self.buffer).replace(is_obeyed, "\u{fffd}").into();
        }
        match self.output.write_all(&self.buffer).and_then(|()| self.output.flush()) {
            Ok(()) => Ok(()),
            // Left bare, so that the command line knows it for a reader that has seen enough.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(error.into()),
            Err(error) => bail!("cannot write the output: {error}"),
        }
    }

    fn tell(&self, message: &str) {
        self.progress.suspend(|| io::stderr().write_all(format!("{message}\n").as_bytes()).ok());
    }

    /// Fails if any sentence was left out.
    pub fn finish(mut self) -> Result<()> {
        if let Some(pictures) = &self.pictures {
            self.buffer = svg::document(pictures).into_bytes();
            self.flush()?;
        }
        let Self { refused, sentences, skipped, .. } = self;
        if skipped > 0 {
            self.tell(&format!("bad records skipped: {skipped}"));
        }
        ensure!(refused == 0, "{refused} of {sentences} sentences got no tree");
        Ok(())
    }
}
