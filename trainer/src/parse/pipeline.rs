//! Runs numbered jobs on several threads and hands on their results in order, in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use anyhow::{Context, Result};

/// How many jobs for each worker may be under way, or finished and waiting for their turn.
const JOBS_AHEAD: usize = 4;

struct Line<Jobs, Done, Sink> {
    /// The jobs, and how many have been taken.
    jobs: Mutex<(Jobs, usize)>,
    results: Mutex<Results<Done, Sink>>,
    progress: Condvar,
    window: usize,
}

struct Results<Done, Sink> {
    sink: Sink,
    waiting: BTreeMap<usize, Done>,
    delivered: usize,
    stopped: bool,
    outcome: Result<()>,
}

/// A worker's panic is passed on when its thread is joined, so a poisoned lock adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives each job to one of the `workers`, and each result to `sink`, until that fails.
///
/// The workers take turns to read and to write, so that one worker needs no other thread.
pub fn in_order<Job, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    mut workers: Vec<impl FnMut(Job) -> Done + Send>,
    sink: impl FnMut(Done) -> Result<()> + Send,
) -> Result<()> {
    let results =
        Results { sink, waiting: BTreeMap::new(), delivered: 0, stopped: false, outcome: Ok(()) };
    let line = Line {
        jobs: Mutex::new((jobs.fuse(), 0)),
        results: Mutex::new(results),
        progress: Condvar::new(),
        window: workers.len() * JOBS_AHEAD,
    };
    let own = workers.pop().context("there is no thread to work on")?;
    thread::scope(|scope| {
        for worker in workers {
            // Where the system grants no more threads, the others do the work.
            thread::Builder::new().spawn_scoped(scope, || line.work(worker)).ok();
        }
        line.work(own);
    });
    line.results.into_inner().unwrap_or_else(PoisonError::into_inner).outcome
}

impl<Jobs: Iterator, Done, Sink: FnMut(Done) -> Result<()>> Line<Jobs, Done, Sink> {
    fn work(&self, mut worker: impl FnMut(Jobs::Item) -> Done) {
        let _guard = StopOnPanic(&self.results, &self.progress);
        while let Some((number, job)) = self.take() {
            self.deliver(number, worker(job));
        }
    }

    fn take(&self) -> Option<(usize, Jobs::Item)> {
        let (jobs, taken) = &mut *lock(&self.jobs);
        let full = |it: &mut Results<_, _>| !it.stopped && *taken >= it.delivered + self.window;
        if self.progress.wait_while(lock(&self.results), full).ok()?.stopped {
            return None;
        }
        let job = jobs.next()?;
        *taken += 1;
        Some((*taken - 1, job))
    }

    fn deliver(&self, number: usize, done: Done) {
        let results = &mut *lock(&self.results);
        results.waiting.insert(number, done);
        while !results.stopped
            && let Some(done) = results.waiting.remove(&results.delivered)
        {
            results.outcome = (results.sink)(done);
            results.stopped = results.outcome.is_err();
            results.delivered += 1;
        }
        self.progress.notify_all();
    }
}

/// Keeps the other workers from waiting for a result that will never come.
struct StopOnPanic<'a, Done, Sink>(&'a Mutex<Results<Done, Sink>>, &'a Condvar);

impl<Done, Sink> Drop for StopOnPanic<'_, Done, Sink> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(self.0).stopped = true;
            self.1.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_endless_input_comes_out_in_order_and_is_read_little_ahead() {
        let read = AtomicUsize::new(0);
        let jobs = std::iter::repeat_with(|| read.fetch_add(1, Ordering::SeqCst));
        let worker = |job: usize| {
            thread::sleep(Duration::from_millis(if job.is_multiple_of(50) { 10 } else { 0 }));
            job
        };
        let mut expected = 0..200;
        let outcome = in_order(jobs, vec![worker; 3], |job| {
            assert!(read.load(Ordering::SeqCst) <= job + 3 * JOBS_AHEAD);
            assert_eq!(job, expected.next().context("enough")?);
            Ok(())
        });
        assert_eq!(outcome.unwrap_err().to_string(), "enough");
    }
}
