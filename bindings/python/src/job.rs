//! Long work, which runs on a thread of its own so that Python can hear Ctrl-C.
//!
//! That thread never touches the interpreter. Callbacks and warnings run on the caller's.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sprig_trainer::{EpochReport, Error, Event, Observer};

use crate::convert::{exception, raise};

/// How often signals are looked for, and progress is told.
const POLL: Duration = Duration::from_millis(50);

/// A kind, and a value that is made once the interpreter is at hand.
type Message = (&'static str, Box<dyn FnOnce(Python<'_>) -> PyResult<Py<PyAny>> + Send>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The work's end of a job.
pub struct Line {
    sender: Box<dyn Fn(Message) -> bool + Send + Sync>,
    is_cancelled: Arc<AtomicBool>,
    last_step: Mutex<Option<Instant>>,
}

impl Line {
    fn send<T: for<'py> IntoPyObject<'py> + Send + 'static>(&self, kind: &'static str, value: T) {
        self.put((kind, Box::new(|py| value.into_py_any(py))));
    }

    fn put(&self, message: Message) {
        if !(self.sender)(message) {
            self.is_cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// Hands a result to the caller.
    pub fn give<T: for<'py> IntoPyObject<'py> + Send + 'static>(&self, value: T) {
        self.send("result", value);
    }

    /// Raises an exception in the caller.
    pub fn fail(&self, error: impl FnOnce() -> PyErr + Send + 'static) {
        self.put(("error", Box::new(|_| Err(error()))));
    }

    fn run(self, work: impl FnOnce(&Self) -> Result<(), Error>) {
        match work(&self) {
            Ok(()) => self.send("end", ()),
            Err(error) => self.fail(|| raise(error)),
        }
    }
}

impl Observer for Line {
    fn report(&self, event: Event<'_>) {
        match event {
            Event::Note(note) => self.send("note", note.to_owned()),
            Event::Warning(warning) => self.send("warning", warning.to_owned()),
            Event::Epoch(report) => {
                let &EpochReport { stage, epoch, epochs, loss, tags, uas, las, time, .. } = report;
                let (stage, seconds, line) =
                    (stage.to_owned(), time.as_secs_f64(), report.to_string());
                self.send(
                    "epoch",
                    (
                        stage,
                        epoch,
                        epochs,
                        loss,
                        tags,
                        uas,
                        las,
                        seconds,
                        line,
                        report.is_agreement,
                    ),
                );
                // This one is taken only after the callback has returned, which may cancel.
                self.send("pause", ());
            }
            Event::Progress { task, done, total, .. } => {
                let last = &mut *lock(&self.last_step);
                if last.is_some_and(|last| last.elapsed() >= POLL) {
                    *last = None;
                    self.send("step", (task.to_owned(), done, total));
                }
                last.get_or_insert_with(Instant::now);
            }
            _ => {}
        }
    }

    fn cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

/// An iterator over the work's messages, each as a kind and a value.
#[pyclass(frozen, module = "sprig._native")]
pub struct Job {
    /// Absent once the job has ended or been cancelled.
    receiver: Mutex<Option<Receiver<Message>>>,
    /// It disconnects when the work's thread ends.
    ended: Mutex<Receiver<()>>,
    is_cancelled: Arc<AtomicBool>,
    /// The process that has the work's thread. A fork does not copy it.
    process: u32,
}

impl Job {
    fn new(
        sender: impl Fn(Message) -> bool + Send + Sync + 'static,
        receiver: Receiver<Message>,
    ) -> (Self, Line, Sender<()>) {
        let (is_cancelled, (running, ended)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let (sender, last_step) = (Box::new(sender), Mutex::default());
        let line = Line { sender, is_cancelled: is_cancelled.clone(), last_step };
        let (receiver, ended) = (Some(receiver).into(), ended.into());
        (Self { receiver, ended, is_cancelled, process: process::id() }, line, running)
    }

    /// Starts `work`, which may be `ahead` messages ahead of the caller.
    pub fn start(
        ahead: usize,
        work: impl FnOnce(&Line) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Self> {
        let (sender, receiver): (SyncSender<_>, _) = mpsc::sync_channel(ahead);
        let (job, line, running) = Self::new(move |it| sender.send(it).is_ok(), receiver);
        thread::Builder::new().name("sprig".into()).spawn(move || {
            line.run(work);
            drop(running);
        })?;
        Ok(job)
    }

    /// Does `work` now, for what is too short to be worth a thread.
    pub fn done(py: Python<'_>, work: impl FnOnce(&Line) -> Result<(), Error> + Send) -> Self {
        let (sender, receiver) = mpsc::channel();
        let (job, line, _) = Self::new(move |it| sender.send(it).is_ok(), receiver);
        py.detach(|| line.run(work));
        job
    }

    fn is_forked(&self) -> bool {
        self.process != process::id()
    }
}

#[pymethods]
impl Job {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<(&'static str, Py<PyAny>)>> {
        if self.is_forked() {
            let message = "this was started before the process forked: call parse_file or pipe \
                           in the process that reads it";
            return Err(exception("Error", message));
        }
        // Giving up the interpreter for a message that has arrived would wait for its other threads.
        let arrived = self.receiver.try_lock().ok().and_then(|it| it.as_ref()?.try_recv().ok());
        let mut received = arrived.map(Ok).or(Some(Err(RecvTimeoutError::Timeout)));
        while let Some(Err(RecvTimeoutError::Timeout)) = received {
            py.check_signals()?;
            received = py.detach(|| Some(lock(&self.receiver).as_ref()?.recv_timeout(POLL)));
        }
        match received {
            None => Ok(None),
            Some(Ok(("end", _))) => Ok(None),
            Some(Ok((kind, value))) => Ok(Some((kind, value(py)?))),
            Some(Err(_)) => Err(exception("Error", "the work ended on a bug in Sprig: report it")),
        }
    }

    /// Asks the work to stop.
    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        // After a fork, a thread that is gone may hold the lock.
        if !self.is_forked() {
            *lock(&self.receiver) = None;
        }
    }

    /// Waits until it has.
    fn join(&self, py: Python<'_>) -> PyResult<()> {
        while py.detach(|| lock(&self.ended).recv_timeout(POLL)) == Err(RecvTimeoutError::Timeout) {
            py.check_signals()?;
        }
        Ok(())
    }
}
