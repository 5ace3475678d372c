//! Usage: library TREEBANK FOLDER
//!
//! Trains a tiny model with progress, cancels, resumes, exports, parses and scores, on the library
//! alone. It checks each step, and prints nothing unless one fails.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use sprig_trainer::{
    CorpusParser, ErrorKind, Evaluator, Event, Export, Metric, Observer, OwnedModel, Training,
};

#[derive(Default)]
struct Watcher {
    /// The task in the middle of which it cancels.
    stop_in: Option<&'static str>,
    sentences_into_it: AtomicU64,
    epochs: Mutex<Vec<usize>>,
}

impl Observer for Watcher {
    fn report(&self, event: Event<'_>) {
        match event {
            Event::Progress { task, done, .. } if Some(task) == self.stop_in => {
                self.sentences_into_it.store(done, Ordering::Relaxed);
            }
            Event::Epoch(report) => self.epochs.lock().unwrap().push(report.epoch),
            _ => {}
        }
    }

    fn cancelled(&self) -> bool {
        self.sentences_into_it.load(Ordering::Relaxed) > 0
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [treebank, folder] = &arguments[..] else { Err("give a treebank and a folder")? };
    let mut training = Training::default();
    training.train = vec![treebank.clone()];
    training.set = ["epochs=4", "layers=1", "width=32", "batch_words=50", "tokenizer.copies=0"]
        .map(String::from)
        .into();
    let unbroken = training.run(&())?.model;

    let float = folder.join("float.sprig");
    training.output = Some(float.clone());
    let watcher = Watcher { stop_in: Some("compact: epoch 3/4"), ..Watcher::default() };
    assert_eq!(training.run(&watcher).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(*watcher.epochs.lock().unwrap(), [1, 2]);

    training.resume = true;
    let watcher = Watcher::default();
    let resumed = training.run(&watcher)?.model;
    assert_eq!(*watcher.epochs.lock().unwrap(), [3, 4]);
    assert!(resumed.model().as_bytes() == unbroken.model().as_bytes());

    let int8 = OwnedModel::load(&float)?.export(&Export::quantized())?;
    assert_eq!(int8.save(&float).unwrap_err().kind(), ErrorKind::Output);
    int8.save(folder.join("int8.sprig"))?;
    let model = OwnedModel::load(folder.join("int8.sprig"))?;
    assert!(!model.model().is_float());

    let text = "She gave him the keys.";
    let document = model.parse(text)?;
    let sentences = Vec::from_iter(document.sentences());
    assert_eq!(&text[sentences[0].words[1].span.clone()], "gave");
    CorpusParser::new(model.model()).parse([text], |_, same| {
        assert_eq!(same, sentences);
        Ok(())
    })?;

    let scores = Evaluator::load(treebank)?.score_from_text(&model, &())?;
    assert!(scores.f1(Metric::Words) > Some(90.0) && scores.f1(Metric::Las) > Some(20.0));
    Ok(())
}
