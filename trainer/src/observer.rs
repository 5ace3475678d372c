//! The one way in which long work reports to its caller, and is stopped by it.

use std::fmt::{self, Display};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// Hears how work is going, and can stop it. The library itself prints nothing.
///
/// Any of the work's threads may call it. `()` is the observer that ignores everything.
pub trait Observer: Sync {
    /// Hears an event.
    fn report(&self, _event: Event<'_>) {}

    /// Asked between batches. On `true`, the work ends with [`ErrorKind::Cancelled`](crate::ErrorKind).
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// What an [`Observer`] hears.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A line about the data, or about a choice that was made.
    Note(&'a str),
    /// A line about something that the user may want to mend.
    Warning(&'a str),
    /// A task has begun or moved on. One runs at a time.
    #[non_exhaustive]
    Progress {
        /// Its title, such as `compact: epoch 3/20`.
        task: &'a str,
        /// In the task's own unit: sentences in training, and bytes of input in parsing.
        done: u64,
        /// Absent if it is not known.
        total: Option<u64>,
    },
    /// The task has ended, well or badly.
    TaskEnded,
    /// An epoch has ended, and the checkpoint has it.
    Epoch(&'a EpochReport<'a>),
}

/// An epoch's results. Scores are percentages on dev, from its own tokens. It prints as one line.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EpochReport<'a> {
    /// The network that is being trained, such as `compact` or `order 2`.
    pub stage: &'a str,
    /// Counted from 1.
    pub epoch: usize,
    /// The stage's epochs in all.
    pub epochs: usize,
    /// The mean training loss for a word.
    pub loss: f64,
    /// Right tags. Absent for a model that reads its tags.
    pub tags: Option<f64>,
    /// Right heads.
    pub uas: f64,
    /// Right heads and relations. Absent for a model that learns no relations.
    pub las: Option<f64>,
    /// Whether dev is model-labelled, so that the scores are agreement with its teacher and not accuracy.
    pub is_agreement: bool,
    /// With the scoring and the checkpoint.
    pub time: Duration,
}

impl Display for EpochReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { stage, epoch, epochs, loss, .. } = self;
        let measure = if self.is_agreement { "agreement with the teacher:" } else { "dev" };
        write!(f, "{stage}: epoch {epoch}/{epochs}  loss {loss:.4}  {measure} ")?;
        for (name, score) in [("tags", self.tags), ("UAS", Some(self.uas)), ("LAS", self.las)] {
            score.map_or(Ok(()), |score| write!(f, "{name} {score:.2}  "))?;
        }
        write!(f, "{:.1} s", self.time.as_secs_f64())
    }
}

/// The error of work that its observer has stopped.
#[derive(Debug)]
pub struct Cancelled;

impl Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}

impl dyn Observer + '_ {
    pub(crate) fn note(&self, message: impl Display) {
        self.report(Event::Note(&message.to_string()));
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.report(Event::Warning(&message.to_string()));
    }

    /// Fails if the work should stop.
    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}

/// A task that an observer follows. Dropping it ends the task.
pub struct Progress<'a> {
    observer: &'a dyn Observer,
    task: String,
    done: AtomicU64,
    total: Option<u64>,
}

impl<'a> Progress<'a> {
    pub fn new(observer: &'a dyn Observer, task: impl Display, total: Option<u64>) -> Self {
        let task = task.to_string();
        observer.report(Event::Progress { task: &task, done: 0, total });
        Self { observer, task, done: AtomicU64::new(0), total }
    }

    pub fn set_length(&mut self, total: u64) {
        self.total = Some(total);
    }

    /// Counts `count` more as done, and fails if the work should stop.
    pub fn inc(&self, count: u64) -> Result<(), Cancelled> {
        let done = self.done.fetch_add(count, Ordering::Relaxed) + count;
        self.observer.report(Event::Progress { task: &self.task, done, total: self.total });
        self.observer.check()
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.observer.report(Event::TaskEnded);
    }
}
