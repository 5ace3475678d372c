//! A run's counts, and its pages' notes to the observer.

use std::collections::HashSet;
use std::fmt;

use anyhow::Result;

use super::{Level, Note, Page};
use crate::observer::{Observer, Progress};

/// The most different warnings that a run shows.
const WARNING_LIMIT: usize = 100;

pub struct Tally<'a> {
    observer: &'a dyn Observer,
    progress: Progress<'a>,
    /// On the pages so far.
    pub sentences: usize,
    refused: usize,
    first_refusal: Option<String>,
    skipped: usize,
    warnings: HashSet<String>,
}

/// The error of a run that left sentences out.
#[derive(Debug)]
pub struct Refused {
    refused: usize,
    sentences: usize,
    /// The first one's place and cause, which the observer has heard.
    pub first: String,
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} sentences got no tree", self.refused, self.sentences)
    }
}

impl std::error::Error for Refused {}

impl<'a> Tally<'a> {
    /// `bytes` are those of all the input.
    pub fn new(observer: &'a dyn Observer, bytes: Option<u64>) -> Self {
        Self {
            observer,
            progress: Progress::new(observer, "parsing", bytes),
            sentences: 0,
            refused: 0,
            first_refusal: None,
            skipped: 0,
            warnings: HashSet::new(),
        }
    }

    /// Takes a page whose trees have been handed on. It fails if the run ends there.
    pub fn add(&mut self, page: Page) -> Result<()> {
        self.sentences += page.sentences;
        for Note { line, level, text } in page.notes {
            self.refused += usize::from(level == Level::Refusal);
            self.skipped += usize::from(level == Level::Skip);
            let message = format!("{}:{line}: {text}", page.file);
            if level == Level::Refusal {
                self.observer.note(format_args!("error: {message}"));
                self.first_refusal.get_or_insert(message);
            } else if level == Level::Skip
                || (self.warnings.len() < WARNING_LIMIT && self.warnings.insert(text))
            {
                self.observer.warn(message);
            }
        }
        page.failure.map_or(Ok(()), Err)?;
        Ok(self.progress.inc(page.input_bytes as u64)?)
    }

    /// Fails if any sentence has been left out.
    pub fn check(&self) -> Result<(), Refused> {
        let &Self { refused, sentences, .. } = self;
        self.first_refusal
            .clone()
            .map_or(Ok(()), |first| Err(Refused { refused, sentences, first }))
    }

    /// The same, at the end of the run.
    pub fn finish(self) -> Result<()> {
        if self.skipped > 0 {
            self.observer.note(format_args!("bad records skipped: {}", self.skipped));
        }
        Ok(self.check()?)
    }
}
