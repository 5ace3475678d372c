//! Pages to the output in their order, and their notes to the observer.

use std::collections::HashSet;
use std::io::{ErrorKind, Write};

use anyhow::{Result, bail, ensure};

use super::{Format, Level, Mark, Note, Page, svg};
use crate::observer::{Observer, Progress};
use crate::parse::options::Options;

/// The most different warnings that a run shows.
const WARNING_LIMIT: usize = 100;

pub struct Writer<'a, W> {
    output: W,
    buffer: Vec<u8>,
    /// Present for SVG, which is written at the end.
    pictures: Option<Vec<svg::Picture>>,
    observer: &'a dyn Observer,
    progress: Progress<'a>,
    /// What the open document's first sentence starts with, until that is written.
    document: Option<String>,
    at_terminal: bool,
    sentences: usize,
    refused: usize,
    skipped: usize,
    warnings: HashSet<String>,
}

impl<'a, W: Write> Writer<'a, W> {
    pub fn new(output: W, options: &Options, observer: &'a dyn Observer) -> Self {
        Self {
            output,
            buffer: Vec::new(),
            pictures: (options.format == Format::Svg).then(Vec::new),
            observer,
            progress: Progress::new(observer, "parsing", options.size()),
            document: None,
            at_terminal: options.at_terminal,
            sentences: 0,
            refused: 0,
            skipped: 0,
            warnings: HashSet::new(),
        }
    }

    pub fn write(&mut self, page: Page) -> Result<()> {
        self.buffer.clear();
        let mut copied = 0;
        for (at, mark) in page.marks {
            self.buffer.extend_from_slice(&page.bytes[copied..at]);
            match mark {
                Mark::Number(number) => {
                    self.buffer.extend(itoa::Buffer::new().format(self.sentences + number).bytes())
                }
                Mark::Document(start) => self.document = Some(start),
                Mark::Sentence(later) => {
                    self.buffer.extend(self.document.take().as_deref().unwrap_or(later).bytes())
                }
            }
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
            let message = format!("{}:{line}: {text}", page.file);
            if level == Level::Refusal {
                self.observer.note(format_args!("error: {message}"));
            } else if level == Level::Skip
                || (self.warnings.len() < WARNING_LIMIT && self.warnings.insert(text))
            {
                self.observer.warn(message);
            }
        }
        page.failure.map_or(Ok(()), Err)?;
        Ok(self.progress.inc(page.input_bytes as u64)?)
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

    /// Fails if any sentence was left out.
    pub fn finish(mut self) -> Result<()> {
        if let Some(pictures) = &self.pictures {
            self.buffer = svg::document(pictures).into_bytes();
            self.flush()?;
        }
        let Self { refused, sentences, skipped, .. } = self;
        if skipped > 0 {
            self.observer.note(format_args!("bad records skipped: {skipped}"));
        }
        ensure!(refused == 0, "{refused} of {sentences} sentences got no tree");
        Ok(())
    }
}
