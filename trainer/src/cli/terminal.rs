//! The library's events, on standard error.

use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Event, Observer};

/// Prints lines, and draws a bar for the running task if standard error is a terminal.
pub struct Terminal {
    /// The bar's layouts for a known and for an unknown total. Without them, none is drawn.
    templates: Option<[&'static str; 2]>,
    bar: Mutex<Option<ProgressBar>>,
}

impl Terminal {
    /// Shows each task's title and percentage.
    pub fn new() -> Self {
        Self::with_bars(Some(["{msg} {wide_bar} {percent}%", "{msg} {spinner}"]))
    }

    pub fn with_bars(templates: Option<[&'static str; 2]>) -> Self {
        Self { templates, bar: Mutex::new(None) }
    }
}

impl Observer for Terminal {
    fn report(&self, event: Event<'_>) {
        let bar = &mut *self.bar.lock().unwrap_or_else(PoisonError::into_inner);
        let line = match event {
            Event::Note(note) => note.to_owned(),
            Event::Warning(warning) => format!("warning: {warning}"),
            Event::Epoch(epoch) => epoch.to_string(),
            Event::TaskEnded => return *bar = None,
            Event::Progress { task, done, total } => {
                let Some(templates) = self.templates else { return };
                let bar = bar.get_or_insert_with(|| {
                    let style =
                        ProgressStyle::with_template(templates[usize::from(total.is_none())]);
                    ProgressBar::no_length()
                        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                        .with_message(task.to_owned())
                        .with_finish(ProgressFinish::AndClear)
                });
                if let Some(total) = total.filter(|&total| bar.length() != Some(total)) {
                    bar.set_length(total);
                }
                return bar.set_position(done);
            }
        };
        match bar {
            Some(bar) => bar.suspend(|| note!("{line}")),
            None => note!("{line}"),
        }
    }
}
